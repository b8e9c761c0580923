# A clang plugin for each LLVM that has a pass, and whose clang headers are here.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(major IN LISTS OMPXRAY_LLVM_MAJORS)
  if(NOT TARGET ompxray-pass-${major})
    continue()
  endif()
  if(NOT EXISTS ${OMPXRAY_LLVM_${major}_HEADERS}/clang/AST/StmtOpenMP.h)
    message(STATUS "No headers of clang ${major}: results in private copies will go unreported")
    continue()
  endif()

  # The plugin takes clang's functions from the compiler that loads it.
  add_library(ompxray-plugin-${major} MODULE ${sources})
  target_include_directories(ompxray-plugin-${major} PRIVATE ${PROJECT_SOURCE_DIR}/device)
  target_include_directories(ompxray-plugin-${major}
    SYSTEM PRIVATE ${OMPXRAY_LLVM_${major}_HEADERS})
  target_compile_options(ompxray-plugin-${major} PRIVATE -fno-rtti -fno-exceptions -O1)
  set_target_properties(ompxray-plugin-${major} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 PREFIX "" OUTPUT_NAME plugin
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/llvm${major})
endforeach()
