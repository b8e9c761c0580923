# A plugin and the device checks, for each LLVM whose headers and clang are here.
set(OMPXRAY_LLVM_MAJORS 19 21 22 23 CACHE STRING "LLVM versions that ompxray-cc serves")

set(nvptx64_flags --target=nvptx64-nvidia-cuda -march=sm_60)
set(amdgcn_flags --target=amdgcn-amd-amdhsa -nogpulib)
set(x86_64_flags --target=x86_64-pc-linux-gnu -fPIC)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB device_sources ${PROJECT_SOURCE_DIR}/device/*.*)

foreach(major IN LISTS OMPXRAY_LLVM_MAJORS)
  # The last is where scripts/prepare-unstable-llvm.sh puts one.
  set(prefixes /usr/lib/llvm-${major} ${PROJECT_BINARY_DIR}/llvm${major})
  find_program(OMPXRAY_CLANG_${major} clang++-${major} PATHS ${prefixes} PATH_SUFFIXES bin)
  find_path(OMPXRAY_LLVM_${major}_HEADERS llvm/IR/Module.h
            PATHS ${prefixes} PATH_SUFFIXES include NO_DEFAULT_PATH)
  if(NOT OMPXRAY_CLANG_${major} OR NOT OMPXRAY_LLVM_${major}_HEADERS)
    message(STATUS "No clang or headers of LLVM ${major}: ompxray-cc will refuse it")
    continue()
  endif()

  set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/llvm${major})
  set(bitcode)
  foreach(processor nvptx64 amdgcn x86_64)
    list(APPEND bitcode ${folder}/checks-${processor}.bc)
    add_custom_command(OUTPUT ${folder}/checks-${processor}.bc
      COMMAND ${OMPXRAY_CLANG_${major}} ${${processor}_flags} -std=c++20 -O2
              -Wall -Wextra $<$<BOOL:${OMPXRAY_WERROR}>:-Werror> -ffreestanding
              -fno-exceptions -fomit-frame-pointer -emit-llvm -c
              ${PROJECT_SOURCE_DIR}/device/Checks.cpp -o ${folder}/checks-${processor}.bc
      DEPENDS ${device_sources} COMMAND_EXPAND_LISTS VERBATIM)
  endforeach()

  # The pass takes LLVM's functions from the compiler that loads it.
  add_library(ompxray-pass-${major} MODULE ${sources} ${bitcode})
  target_include_directories(ompxray-pass-${major} PRIVATE ../.. ${PROJECT_SOURCE_DIR}/device)
  target_include_directories(ompxray-pass-${major}
    SYSTEM PRIVATE ${OMPXRAY_LLVM_${major}_HEADERS})
  target_compile_definitions(ompxray-pass-${major}
    PRIVATE OMPXRAY_VERSION="${PROJECT_VERSION}")
  target_compile_options(ompxray-pass-${major} PRIVATE -fno-rtti -fno-exceptions -O1)
  # As one unit, since LLVM's headers take most of the time.
  set_target_properties(ompxray-pass-${major} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY ${folder} PREFIX "" OUTPUT_NAME pass)
endforeach()
