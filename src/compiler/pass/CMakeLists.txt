# A plugin and the device checks, for each LLVM.
# With no CUDA to ask, clang would choose a PTX that is too old for sm_60. ptxas compiles the
# slow paths anew for each unit, so little is inlined into them.
set(nvptx64_flags --target=nvptx64-nvidia-cuda -march=sm_60 --cuda-feature=+ptx63
    -mllvm=-inline-threshold=15 -mllvm=-inlinehint-threshold=15)
set(amdgcn_flags --target=amdgcn-amd-amdhsa -nogpulib)
set(x86_64_flags --target=x86_64-pc-linux-gnu -fPIC)
set(aarch64_flags --target=aarch64-unknown-linux-gnu -fPIC)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB device_sources ${PROJECT_SOURCE_DIR}/device/*.*)

foreach(llvm IN LISTS ompxray_llvms)
  set(folder ${llvm_${llvm}_folder})
  set(bitcode)
  foreach(processor nvptx64 amdgcn x86_64 aarch64)
    list(APPEND bitcode ${folder}/checks-${processor}.bc)
    add_custom_command(OUTPUT ${folder}/checks-${processor}.bc
      COMMAND ${llvm_${llvm}_clang} ${${processor}_flags} -std=c++20 -O2
              -Wall -Wextra $<$<BOOL:${OMPXRAY_WERROR}>:-Werror> -ffreestanding
              -fno-exceptions -fomit-frame-pointer -emit-llvm -c
              ${PROJECT_SOURCE_DIR}/device/Checks.cpp -o ${folder}/checks-${processor}.bc
      DEPENDS ${device_sources} COMMAND_EXPAND_LISTS VERBATIM)
  endforeach()

  # The pass takes LLVM's functions from the compiler that loads it.
  add_library(ompxray-pass-${llvm} MODULE ${sources} ${bitcode})
  ompxray_compile_against(ompxray-pass-${llvm} ${llvm_${llvm}_prefix}/include)
  target_include_directories(ompxray-pass-${llvm} PRIVATE ../.. ${PROJECT_SOURCE_DIR}/device)
  target_compile_definitions(ompxray-pass-${llvm} PRIVATE OMPXRAY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(ompxray-pass-${llvm} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(ompxray-pass-${llvm} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${folder} PREFIX "" OUTPUT_NAME pass)
  add_dependencies(ompxray-cc-with-parts ompxray-pass-${llvm})
  ompxray_summarize("${llvm_${llvm}_subject}" "access and race checks")
endforeach()
