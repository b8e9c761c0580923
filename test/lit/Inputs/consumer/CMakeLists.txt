cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
find_package(ompxray REQUIRED)

set(offload -g -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu)
add_executable(app ${SOURCE})
target_compile_options(app PRIVATE ${offload})
target_link_options(app PRIVATE ${offload} LINKER:--as-needed LINKER:-rpath,/usr/lib/llvm-19/lib)
target_link_libraries(app PRIVATE ompxray::ompxray)
