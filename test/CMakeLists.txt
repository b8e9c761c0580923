find_package(Catch2 2.13 QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 3 REQUIRED)
endif()
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(ompxray-unit-tests
  unit/Accesses.cpp
  unit/CountReplay.cpp
  unit/Directives.cpp
  unit/Downgrades.cpp
  unit/Events.cpp
  unit/Fortran.cpp
  unit/HostHeap.cpp
  unit/Memory.cpp
  unit/Merging.cpp
  unit/Names.cpp
  unit/Native.cpp
  unit/Options.cpp
  unit/Pointers.cpp
  unit/Proofs.cpp
  unit/Quirks.cpp
  unit/Races.cpp
  unit/RangeMap.cpp
  unit/Reports.cpp
  unit/Waste.cpp
  unit/WrittenNames.cpp)
set_target_properties(ompxray-unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ompxray-unit-tests PRIVATE -O0)
target_link_libraries(ompxray-unit-tests PRIVATE
  ompxray-offline nlohmann_json::nlohmann_json Catch2::Catch2WithMain ${RAPIDCHECK_LIBRARY})
add_test(NAME unit COMMAND ompxray-unit-tests)
set_tests_properties(unit PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)

add_subdirectory(fuzz)

# Debian's libomptarget loads it by this name.
file(GLOB hsa_double CONFIGURE_DEPENDS lit/Inputs/hsa_double/*.c*)
add_library(hsa-runtime64 MODULE ${hsa_double})
set_target_properties(hsa-runtime64 PROPERTIES UNITY_BUILD ON C_VISIBILITY_PRESET default
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/hsa-double)
target_compile_options(hsa-runtime64 PRIVATE -O0 -fno-sanitize=all)

find_package(Python3 REQUIRED)
find_file(OMPXRAY_LIT lit.py HINTS /usr/lib/llvm-19/build/utils/lit REQUIRED)
# Arguments after the name go to lit. A name that starts with "slow" or "extra" runs only
# with ctest -C Slow. CI has no time for the extra ones.
function(ompxray_add_lit_suite name)
  if(name MATCHES "^(slow|extra)")
    set(only CONFIGURATIONS Slow)
  endif()
  add_test(NAME ${name} ${only}
    COMMAND Python3::Interpreter ${OMPXRAY_LIT} -sv --no-progress-bar
            --param build=${PROJECT_BINARY_DIR} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/lit)
endfunction()

# These would take the README's test command past ten minutes.
set(long "proof/|port/|edits[/.]|reporting/|stress/|hip/|mpi/|random-|access/unset-")
ompxray_add_lit_suite(lit-llvm19 --param llvm=19 --filter-out ${long})
ompxray_add_lit_suite(slow-lit-llvm19 --param llvm=19 --filter ${long})
# What flang 19 cannot compile, or LLVM 19's runtime cannot do.
set(needs_22 "F90$|fortran/|amd-fork|attaching-mapper")
ompxray_add_lit_suite(lit-llvm22 --param llvm=22 --filter ${needs_22})
# What differs most between versions, less the longest tests.
set(by_version "tables/|pointers/|teams/|races/(kernels|constructs)|access/(out-of-section|stale-host|uninit)")
set(longest "proof/correct|random-programs|hip/|stress/")
ompxray_add_lit_suite(slow-lit-llvm22 --param llvm=22 --filter "${by_version}|edits/"
  --filter-out "${needs_22}|${longest}")
ompxray_add_lit_suite(extra-lit-llvm22 --param llvm=22
  --filter-out "${needs_22}|${longest}|${by_version}|edits/")
if(EXISTS ${PROJECT_BINARY_DIR}/llvm21)
  ompxray_add_lit_suite(extra-lit-llvm21 --param llvm=21 --filter-out ${longest})
endif()
if(EXISTS ${PROJECT_BINARY_DIR}/llvm23)
  ompxray_add_lit_suite(slow-lit-llvm23 --param llvm=23 --filter "${needs_22}|${by_version}")
  ompxray_add_lit_suite(extra-lit-llvm23 --param llvm=23 --filter-out "${needs_22}|${longest}|${by_version}")
endif()
if(EXISTS ${PROJECT_BINARY_DIR}/gcc16)
  ompxray_add_lit_suite(extra-lit-gcc16 --param gcc=16 --filter ":: gcc/")
  if(EXISTS ${PROJECT_BINARY_DIR}/llvm23)
    ompxray_add_lit_suite(slow-lit-libgomp16 --param gcc=16 --param libgomp=unstable --filter ":: gcc/")
  endif()
endif()
if(EXISTS ${PROJECT_BINARY_DIR}/amdgcn)
  ompxray_add_lit_suite(slow-lit-gfx90a --param device=gfx90a --param double=1 --filter-out stress/)
  ompxray_add_lit_suite(slow-lit-gfx942 --param device=gfx942 --param double=1 --param zero-copy=1
    --filter "amd/|members/|pointers/")
endif()
# These build whole projects.
ompxray_add_lit_suite(slow-packaging --param slow=1 --filter "fetch-content|package.test")
ompxray_add_lit_suite(extra-random-edits --param slow=1 --filter random-programs)
