# ompxray-outline, for each LLVM that has a pass, and whose clang library is here.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(major IN LISTS OMPXRAY_LLVM_MAJORS)
  if(NOT TARGET ompxray-pass-${major})
    continue()
  endif()
  set(headers ${OMPXRAY_LLVM_${major}_HEADERS})
  set(libraries /usr/lib/llvm-${major}/lib)
  file(GLOB clang_library ${libraries}/libclang-cpp.so.*)
  if(NOT clang_library OR NOT EXISTS ${libraries}/libLLVM.so
     OR NOT EXISTS ${headers}/clang/Tooling/Tooling.h)
    message(STATUS "No library of clang ${major}: another version will plan its edits")
    continue()
  endif()
  list(GET clang_library 0 clang_library)

  add_executable(ompxray-outline-${major} ${sources})
  target_include_directories(ompxray-outline-${major} SYSTEM PRIVATE ${headers})
  # The driver finds its own headers, and the standard library's, from this path.
  target_compile_definitions(ompxray-outline-${major}
    PRIVATE OMPXRAY_CLANG="/usr/lib/llvm-${major}/bin/clang")
  target_compile_options(ompxray-outline-${major} PRIVATE -fno-rtti -fno-exceptions -O1)
  target_link_libraries(ompxray-outline-${major} PRIVATE ${clang_library} ${libraries}/libLLVM.so)
  set_target_properties(ompxray-outline-${major} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME ompxray-outline
    BUILD_RPATH ${libraries} INSTALL_RPATH ${libraries}
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/llvm${major})
endforeach()
