cmake_minimum_required(VERSION 3.25)
project(rebuilt C)

set(offload -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu)
add_compile_options(${offload} -O2 -Wall -Werror)
add_link_options(${offload} LINKER:--as-needed LINKER:-rpath,/usr/lib/llvm-19/lib)

add_library(archive STATIC kernel.c)
target_compile_definitions(archive PRIVATE NAME=inArchive)
add_library(shared SHARED kernel.c)
target_compile_definitions(shared PRIVATE NAME=inShared)
add_executable(app main.c)
target_link_libraries(app PRIVATE archive shared)
