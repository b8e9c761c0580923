# Folders that are units of their own, although they lie inside another.
set(nested "^(checks/(access|waste|races|suite)|frontends/libomptarget/abi)")

# Adds all sources in and under each folder, and compiles them as one unit, since
# the headers take most of the time. A build with tests keeps its assertions.
function(ompxray_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
    if(NOT folder MATCHES ${nested})
      list(FILTER sources EXCLUDE REGEX ${nested})
    endif()
    string(REPLACE / - unit ${folder})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE -fno-plt $<$<BOOL:${OMPXRAY_BUILD_TESTS}>:-UNDEBUG>)
endfunction()

# For code that runs in a compiler, or links one. The arguments are that compiler's folders
# of headers, which take most of the time, and so all is one unit.
function(ompxray_compile_against target)
  target_include_directories(${target} SYSTEM PRIVATE ${ARGN})
  target_compile_options(${target} PRIVATE -fno-rtti -fno-exceptions -O1
    # GCC warns about clang's headers once it has inlined them.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# All that works without the library's state; the commands and the unit tests
# link it too.
add_library(ompxray-core STATIC)
ompxray_add_folders(ompxray-core
  support options source model symbols findings events checks checks/access checks/waste
  checks/races checks/suite remedies explain report verdict frontends/libomptarget/abi)
target_include_directories(ompxray-core SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_include_directories(ompxray-core PUBLIC . ../device PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# The library holds a copy, so that it needs no file beside it.
set(default_suppressions ${PROJECT_SOURCE_DIR}/share/ompxray/default.supp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${default_suppressions})
file(READ ${default_suppressions} default_rules)
file(CONFIGURE OUTPUT DefaultSuppressions.inc CONTENT "R\"rules(@default_rules@)rules\"\n" @ONLY)
target_link_libraries(ompxray-core
  PUBLIC fmt::fmt-header-only ompxray-libdw Threads::Threads rt ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

# What only ompxray-report and ompxray-fix do.
add_library(ompxray-offline STATIC)
ompxray_add_folders(ompxray-offline offline/outline offline/analysis offline/flow offline/fixes offline/merge
  offline/port offline/proof)
target_link_libraries(ompxray-offline PUBLIC ompxray-core PRIVATE nlohmann_json::nlohmann_json)

# In a folder of its own, or ldconfig would offer it to all programs as libomp.so.
add_library(ompxray-omp-alias MODULE frontends/libomptarget/LibompAlias.c)
set_target_properties(ompxray-omp-alias PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
target_link_options(ompxray-omp-alias PRIVATE LINKER:-soname,libomp.so)

add_library(ompxray-gomp-plugin MODULE frontends/libgomp/StandIn.c)
set_target_properties(ompxray-gomp-plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
target_link_options(ompxray-gomp-plugin PRIVATE LINKER:-soname,libgomp-plugin-nvptx.so.1)

# The tool that Kokkos loads. It finds the library's functions in the process.
add_library(ompxray-kokkos MODULE frontends/kokkos/Tool.c)
set_target_properties(ompxray-kokkos PROPERTIES C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
target_link_libraries(ompxray-kokkos PRIVATE ${CMAKE_DL_LIBS})

add_library(ompxray SHARED)
ompxray_add_folders(ompxray runtime frontends/native frontends/cuda frontends/hip frontends/hsa
  frontends/libomptarget frontends/libc frontends/kokkos frontends/rebuilt frontends/libgomp frontends/gcc api)
# The wrappers must not be taken for the built-ins that they implement.
set_source_files_properties(frontends/libc/Malloc.cpp PROPERTIES COMPILE_OPTIONS -fno-builtin)
# A shared C++ library would still use the program's operators, on our objects.
if(OMPXRAY_HAS_STATIC_LIBSTDCXX AND NOT OMPXRAY_SANITIZERS)
  file(STRINGS frontends/libc/EntryPoints.def operators REGEX "\\(_Z")
  list(TRANSFORM operators REPLACE ".*\\((.*)\\)" "LINKER:--wrap=\\1")
  target_link_options(ompxray PRIVATE ${operators})
  # Calls are not wrapped in the unit that defines the function.
  set_source_files_properties(frontends/libc/NewDelete.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(OMPXRAY_SANITIZERS STREQUAL thread)
  # sigaction and getenv are called before ThreadSanitizer has started, when instrumented code cannot run.
  set_source_files_properties(frontends/libc/Allocator.cpp frontends/libc/Signals.cpp
    frontends/kokkos/ToolChoice.cpp support/LoadedObjects.cpp
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()
add_library(ompxray::ompxray ALIAS ompxray)
add_dependencies(ompxray ompxray-omp-alias ompxray-gomp-plugin ompxray-kokkos ompxray-stand-in)
target_include_directories(ompxray PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(ompxray
  PRIVATE OMPXRAY_ALIAS_FILE="ompxray/$<TARGET_FILE_NAME:ompxray-omp-alias>"
          OMPXRAY_GOMP_PLUGIN_FILE="ompxray/$<TARGET_FILE_NAME:ompxray-gomp-plugin>"
          OMPXRAY_KOKKOS_TOOL_FILE="ompxray/$<TARGET_FILE_NAME:ompxray-kokkos>"
          OMPXRAY_STAND_IN_FILE="ompxray/$<TARGET_FILE_NAME:ompxray-stand-in>")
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

# For ompxray_rebuild() in a project that builds ompxray too.
add_custom_target(ompxray-cc-with-parts)
add_dependencies(ompxray-cc-with-parts ompxray-cc ompxray ompxray-cpu-device)

add_subdirectory(compiler/pass)
add_subdirectory(compiler/plugin)
add_subdirectory(offline/clang)
add_subdirectory(compiler/gcc)
add_subdirectory(tools)
