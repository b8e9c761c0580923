# A clang plugin for each LLVM that has a pass, and whose clang headers are here.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(major IN LISTS OMPXRAY_LLVM_MAJORS)
  if(NOT TARGET ompxray-pass-${major})
    continue()
  endif()
  if(NOT EXISTS ${OMPXRAY_LLVM_${major}_HEADERS}/clang/AST/StmtOpenMP.h)
    message(STATUS "No headers of clang ${major}: most of its findings will have no edits")
    continue()
  endif()

  # It takes clang's functions from the compiler that loads it.
  add_library(ompxray-outline-${major} MODULE ${sources})
  target_include_directories(ompxray-outline-${major} PRIVATE ${PROJECT_SOURCE_DIR}/device)
  target_include_directories(ompxray-outline-${major}
    SYSTEM PRIVATE ${OMPXRAY_LLVM_${major}_HEADERS})
  target_compile_options(ompxray-outline-${major} PRIVATE -fno-rtti -fno-exceptions -O1)
  set_target_properties(ompxray-outline-${major} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 PREFIX "" OUTPUT_NAME outline
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/llvm${major})
endforeach()
