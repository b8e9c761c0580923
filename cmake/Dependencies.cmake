# Finds what the library and the commands are built from.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
# Only its header, so that the library loads nothing more.
pkg_check_modules(xxhash REQUIRED libxxhash>=0.8)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
# It becomes part of users' programs.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.70 REQUIRED CONFIG COMPONENTS context)

# omp-tools.h lies among clang's built-in headers, which another compiler must
# not see, so it is copied out by itself.
file(GLOB clang_header_folders /usr/lib/llvm-*/lib/clang/*/include)
find_file(OMPXRAY_OMP_TOOLS_HEADER omp-tools.h
          HINTS ${clang_header_folders} ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
          DOC "The OMPT header of LLVM 19 or later" REQUIRED)
configure_file(${OMPXRAY_OMP_TOOLS_HEADER} ompt/omp-tools.h COPYONLY)
