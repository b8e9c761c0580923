# A plugin for each GCC whose plugin headers are here.
set(OMPXRAY_GCC_COMPILERS gcc-12 gcc-13 gcc-14 gcc-15 gcc-16 gcc ${PROJECT_BINARY_DIR}/gcc16/bin/gcc
    CACHE STRING "The GCC drivers that ompxray-cc serves")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

foreach(compiler IN LISTS OMPXRAY_GCC_COMPILERS)
  execute_process(COMMAND ${compiler} -dumpfullversion
    OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT version OR version VERSION_LESS 12 OR TARGET ompxray-gcc-${version})
    continue()
  endif()
  execute_process(COMMAND ${compiler} -print-file-name=plugin
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS ${folder}/include/gcc-plugin.h)
    message(STATUS "No plugin headers of GCC ${version}: ompxray-cc will refuse it")
    continue()
  endif()

  # The plugin takes GCC's functions from the compiler that loads it.
  add_library(ompxray-gcc-${version} MODULE ${sources})
  target_include_directories(ompxray-gcc-${version} PRIVATE ../.. ${PROJECT_SOURCE_DIR}/device)
  target_include_directories(ompxray-gcc-${version} SYSTEM PRIVATE ${folder}/include)
  target_compile_options(ompxray-gcc-${version} PRIVATE -fno-rtti -fno-exceptions -O1)
  # As one unit, since GCC's headers take most of the time.
  set_target_properties(ompxray-gcc-${version} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 PREFIX "" OUTPUT_NAME ompxray
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/gcc${version})
  set_property(GLOBAL APPEND PROPERTY OMPXRAY_GCC_PLUGINS ompxray-gcc-${version})
endforeach()

# For a GCC whose own libgomp loads no plugin. The system's folder cannot go on a
# program's search path, since its other libraries are older than that GCC's.
find_file(OMPXRAY_SYSTEM_LIBGOMP libgomp.so.1
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 NO_DEFAULT_PATH)
if(OMPXRAY_SYSTEM_LIBGOMP)
  set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray/system-libgomp)
  file(MAKE_DIRECTORY ${folder})
  foreach(name libgomp.so libgomp.so.1)
    file(CREATE_LINK ${OMPXRAY_SYSTEM_LIBGOMP} ${folder}/${name} SYMBOLIC)
  endforeach()
endif()
