# A clang plugin for each LLVM that has clang's headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(llvm IN LISTS ompxray_llvms)
  set(headers ${llvm_${llvm}_prefix}/include)
  if(NOT EXISTS ${headers}/clang/AST/StmtOpenMP.h)
    ompxray_summarize("${llvm_${llvm}_subject}" "results in private copies"
      "clang's headers are not in ${headers}")
    continue()
  endif()

  # The plugin takes clang's functions from the compiler that loads it.
  add_library(ompxray-plugin-${llvm} MODULE ${sources})
  ompxray_compile_against(ompxray-plugin-${llvm} ${headers})
  target_include_directories(ompxray-plugin-${llvm} PRIVATE ${PROJECT_SOURCE_DIR}/device)
  set_target_properties(ompxray-plugin-${llvm} PROPERTIES
    PREFIX "" OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY ${llvm_${llvm}_folder})
  add_dependencies(ompxray-cc-with-parts ompxray-plugin-${llvm})
  ompxray_summarize("${llvm_${llvm}_subject}" "results in private copies")
endforeach()
