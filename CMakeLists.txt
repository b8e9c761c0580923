cmake_minimum_required(VERSION 3.25)
project(ompxray VERSION 1.3.0 LANGUAGES C CXX
        DESCRIPTION "Names the mapping mistakes of OpenMP offload programs")

option(OMPXRAY_BUILD_TESTS "Build the tests" OFF)
option(OMPXRAY_WERROR "Treat compiler warnings as errors" OFF)
option(OMPXRAY_SELF_CONTAINED "Link elfutils statically, for an archive that needs only glibc" OFF)
set(OMPXRAY_SANITIZERS "" CACHE STRING "What to pass to clang's -fsanitize=")

set(ompxray_processor ${CMAKE_SYSTEM_PROCESSOR})
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT ompxray_processor MATCHES "^(x86_64|aarch64)$"
   OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  math(EXPR bits "8 * ${CMAKE_SIZEOF_VOID_P}")
  message(FATAL_ERROR "ompxray needs 64-bit Linux on x86_64 or aarch64, but this build is for "
                      "${bits}-bit ${CMAKE_SYSTEM_NAME} on ${ompxray_processor}")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initializers leave members at their defaults on purpose. GCC lacks the pragmas
# that device/ has for GPUs, takes each file of a unity build for a header, and has
# guesses that are wrong for std::optional, std::string and interned values.
set(not_of_gcc -Wno-unknown-pragmas -Wno-subobject-linkage -Wno-maybe-uninitialized -Wno-restrict
               -Wno-dangling-reference)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${not_of_gcc}>"
                    $<$<BOOL:${OMPXRAY_WERROR}>:-Werror>)

if(OMPXRAY_SANITIZERS)
  add_compile_options(-fsanitize=${OMPXRAY_SANITIZERS} -fno-sanitize-recover=all
                      -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${ompxray_processor}.so
                  OUTPUT_VARIABLE runtime)
  cmake_path(GET runtime PARENT_PATH runtime_folder)
  add_link_options(-fsanitize=${OMPXRAY_SANITIZERS} -shared-libsan LINKER:-rpath,${runtime_folder})
endif()

include(cmake/Summary.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Llvms.cmake)
add_subdirectory(device/cpu)
add_subdirectory(src)
# ompxray-cc finds the headers beside its bin, as in an installed tree.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()

include(cmake/AddTest.cmake)
include(cmake/Rebuild.cmake)
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

if(OMPXRAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

ompxray_print_summary()
