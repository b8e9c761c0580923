cmake_minimum_required(VERSION 3.25)
project(rebuilt C)

execute_process(COMMAND clang-19 -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
set(offload -fopenmp -fopenmp-targets=${triple})
add_compile_options(${offload} -O2 -Wall -Werror)
add_link_options(${offload} LINKER:--as-needed LINKER:-rpath,/usr/lib/llvm-19/lib)

add_library(archive STATIC kernel.c)
target_compile_definitions(archive PRIVATE NAME=inArchive)
add_library(shared SHARED kernel.c)
target_compile_definitions(shared PRIVATE NAME=inShared)
add_executable(app main.c)
target_link_libraries(app PRIVATE archive shared)
