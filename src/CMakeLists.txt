# Compiles each folder as one unit, since the headers take most of the time.
function(ompxray_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Everything that keeps no process-wide state; the commands and the unit tests
# link it too.
add_library(ompxray-core STATIC
  support/Demangle.cpp
  support/Guarded.cpp
  support/LoadedObjects.cpp
  support/NextSymbol.cpp
  support/Text.cpp
  options/FindingKind.cpp
  options/LaunchedRun.cpp
  options/MpiJob.cpp
  options/Options.cpp
  options/ReportPath.cpp
  model/Diagnostic.cpp
  model/History.cpp
  model/HostHeap.cpp
  model/Launch.cpp
  model/MappingTable.cpp
  model/DeviceTables.cpp
  model/NativeAllocations.cpp
  model/Site.cpp
  model/UnmappedSections.cpp
  symbols/CallStack.cpp
  symbols/CodeObject.cpp
  symbols/Cubin.cpp
  symbols/DeviceImage.cpp
  symbols/DeviceTypes.cpp
  symbols/Dies.cpp
  symbols/HostFallback.cpp
  symbols/KernelNames.cpp
  symbols/KernelStubs.cpp
  symbols/ObjectFile.cpp
  symbols/SourcePlaces.cpp
  symbols/StackVariables.cpp
  symbols/Symbols.cpp
  symbols/ThreadStacks.cpp
  symbols/TypeReader.cpp
  symbols/TypeSpelling.cpp
  symbols/UnitIndex.cpp
  symbols/VendorCode.cpp
  checks/ArgumentParts.cpp
  checks/CaptureListing.cpp
  checks/Classify.cpp
  checks/DeviceCopy.cpp
  checks/DeviceSymbols.cpp
  checks/Directives.cpp
  checks/Elements.cpp
  checks/Excuses.cpp
  checks/HostAccesses.cpp
  checks/HostObjects.cpp
  checks/KernelAccesses.cpp
  checks/KernelFault.cpp
  checks/Lifetime.cpp
  checks/Listing.cpp
  checks/MemberAdvice.cpp
  checks/MemberVerdict.cpp
  checks/Members.cpp
  checks/Describer.cpp
  checks/NativeAdvice.cpp
  checks/NativeSignature.cpp
  checks/ObjectWalk.cpp
  checks/Overruns.cpp
  checks/PointerAdvice.cpp
  checks/PointerScan.cpp
  checks/Pointers.cpp
  checks/Presence.cpp
  checks/Routines.cpp
  checks/Signature.cpp
  report/Dumps.cpp
  report/IgnoredRanges.cpp
  report/JsonFormat.cpp
  report/ProtectedFiles.cpp
  report/ReportFile.cpp
  report/Reporter.cpp
  report/SourceQuote.cpp
  report/Suppressions.cpp
  report/TextFormat.cpp
  report/Timeline.cpp
  omp/Arguments.cpp
  omp/CountReplay.cpp
  omp/ItemWalk.cpp
  omp/OffloadEntries.cpp
  omp/SourceStrings.cpp)
ompxray_compile_by_folder(ompxray-core)
target_include_directories(ompxray-core PUBLIC . ../device PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# The library holds a copy, so that it needs no file beside it.
set(default_suppressions ${PROJECT_SOURCE_DIR}/share/ompxray/default.supp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${default_suppressions})
file(READ ${default_suppressions} default_rules)
file(CONFIGURE OUTPUT DefaultSuppressions.inc CONTENT "R\"rules(@default_rules@)rules\"\n" @ONLY)
target_link_libraries(ompxray-core
  PUBLIC fmt::fmt PkgConfig::libdw ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

add_library(ompxray-merge STATIC
  merge/Baseline.cpp
  merge/MergedReport.cpp
  merge/RankSet.cpp
  merge/ReportReader.cpp
  merge/Sarif.cpp)
ompxray_compile_by_folder(ompxray-merge)
target_link_libraries(ompxray-merge PUBLIC ompxray-core PRIVATE nlohmann_json::nlohmann_json)

# In a folder of its own, or ldconfig would offer it to all programs as libomp.so.
add_library(ompxray-omp-alias MODULE omp/LibompAlias.c)
set_target_properties(ompxray-omp-alias PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
target_link_options(ompxray-omp-alias PRIVATE LINKER:-soname,libomp.so)

add_library(ompxray SHARED
  runtime/Activity.cpp
  runtime/CrashHandler.cpp
  runtime/Exit.cpp
  runtime/Inspection.cpp
  runtime/Lifetimes.cpp
  runtime/Native.cpp
  runtime/PendingLinks.cpp
  runtime/PendingTasks.cpp
  runtime/State.cpp
  runtime/Tracing.cpp
  access/AwaitedResults.cpp
  access/Checker.cpp
  access/CpuKernels.cpp
  access/DeviceChecker.cpp
  access/LaunchAccessState.cpp
  access/Events.cpp
  access/Hooks.cpp
  access/HostReads.cpp
  access/HostTraps.cpp
  access/HostWrites.cpp
  access/KernelChannel.cpp
  access/Modules.cpp
  access/Pool.cpp
  access/AccessResults.cpp
  access/StaleHostRange.cpp
  access/TrackedSection.cpp
  omp/Catalog.cpp
  omp/Clauses.cpp
  omp/Construct.cpp
  omp/Coverage.cpp
  omp/Devices.cpp
  omp/Directives.cpp
  omp/GuestTool.cpp
  omp/Libomptarget.cpp
  omp/MemoryRoutines.cpp
  omp/OmptTool.cpp
  omp/Registration.cpp
  omp/Tasks.cpp
  cuda/CudaMemory.cpp
  cuda/CudaOracle.cpp
  cuda/Driver.cpp
  cuda/Injection.cpp
  cuda/Launches.cpp
  cuda/Modules.cpp
  cuda/Sanitizer.cpp
  hip/Allocations.cpp
  hip/HipOracle.cpp
  hip/Kernels.cpp
  hip/Launches.cpp
  host/Allocator.cpp
  host/Endings.cpp
  host/Malloc.cpp
  host/Mmap.cpp
  host/NewDelete.cpp
  host/Signals.cpp
  api/Boundary.cpp
  api/Captures.cpp
  api/Debugger.cpp
  api/Findings.cpp
  api/Pointers.cpp
  api/Symbolize.cpp
  api/Tables.cpp)
ompxray_compile_by_folder(ompxray)
target_compile_options(ompxray PRIVATE -fno-plt)
# The wrappers must not be taken for the built-ins that they implement.
set_source_files_properties(host/Malloc.cpp PROPERTIES COMPILE_OPTIONS -fno-builtin)
if(OMPXRAY_SANITIZERS STREQUAL thread)
  # ThreadSanitizer calls sigaction while it starts, when instrumented code cannot run yet.
  set_source_files_properties(host/Allocator.cpp host/Signals.cpp support/LoadedObjects.cpp
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
add_library(ompxray::ompxray ALIAS ompxray)
add_dependencies(ompxray ompxray-omp-alias)
target_include_directories(ompxray PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_include_directories(ompxray SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/ompt)
target_compile_definitions(ompxray
  PRIVATE OMPXRAY_ALIAS_FILE="ompxray/$<TARGET_FILE_NAME:ompxray-omp-alias>")
target_link_libraries(ompxray PRIVATE ompxray-core)
target_link_options(ompxray
  PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports
          LINKER:-z,nodelete LINKER:-z,defs
  # We must come before libomptarget, and would make it look unused. Options come
  # first on a link line and libraries last, so both say it.
  INTERFACE LINKER:--no-as-needed $<TARGET_FILE:ompxray::ompxray>)
target_link_libraries(ompxray INTERFACE -Wl,--no-as-needed)
set_target_properties(ompxray PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/exports
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_subdirectory(pass)

add_subdirectory(tools)
