find_package(Catch2 2.13 QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 3 REQUIRED)
endif()
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(ompxray-unit-tests
  unit/CountReplay.cpp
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
  unit/Quirks.cpp
  unit/Reports.cpp)
set_target_properties(ompxray-unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ompxray-unit-tests PRIVATE -O0)
target_link_libraries(ompxray-unit-tests PRIVATE
  ompxray-merge nlohmann_json::nlohmann_json Catch2::Catch2WithMain ${RAPIDCHECK_LIBRARY})
add_test(NAME unit COMMAND ompxray-unit-tests)
set_tests_properties(unit PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)

add_subdirectory(fuzz)

find_package(Python3 REQUIRED)
find_file(OMPXRAY_LIT lit.py HINTS /usr/lib/llvm-19/build/utils/lit REQUIRED)
foreach(llvm 19 22)
  add_test(NAME lit-llvm${llvm}
    COMMAND Python3::Interpreter ${OMPXRAY_LIT} -sv --no-progress-bar
            --param build=${PROJECT_BINARY_DIR} --param llvm=${llvm}
            ${CMAKE_CURRENT_SOURCE_DIR}/lit)
endforeach()
# These build whole projects, so they run only with ctest -C Slow.
add_test(NAME slow-packaging CONFIGURATIONS Slow
  COMMAND Python3::Interpreter ${OMPXRAY_LIT} -sv --no-progress-bar
          --param build=${PROJECT_BINARY_DIR} --param slow=1
          ${CMAKE_CURRENT_SOURCE_DIR}/lit/project/fetch-content.test
          ${CMAKE_CURRENT_SOURCE_DIR}/lit/project/package.test)
