# The OpenMP runtime that goes into the images of LLVM's CPU device.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ompxray-cpu-device-code OBJECT ${sources})
target_include_directories(ompxray-cpu-device-code PRIVATE ..)
target_link_libraries(ompxray-cpu-device-code PRIVATE Boost::headers)
target_compile_options(ompxray-cpu-device-code
  PRIVATE -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
set_target_properties(ompxray-cpu-device-code PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# One object with Boost's part inside, so that a link takes all of it or nothing.
add_custom_command(OUTPUT cpu-device.o
  COMMAND ${CMAKE_LINKER} -r -o cpu-device.o $<TARGET_OBJECTS:ompxray-cpu-device-code>
          $<TARGET_FILE:Boost::context>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=*_fcontext cpu-device.o
  DEPENDS ompxray-cpu-device-code $<TARGET_OBJECTS:ompxray-cpu-device-code> VERBATIM)
add_library(ompxray-cpu-device STATIC ${CMAKE_CURRENT_BINARY_DIR}/cpu-device.o)
set_target_properties(ompxray-cpu-device PROPERTIES OUTPUT_NAME cpu-device LINKER_LANGUAGE CXX
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
# The manual has plain flang builds link it by this name.
add_custom_command(TARGET ompxray-cpu-device POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:ompxray-cpu-device>
          $<TARGET_FILE_DIR:ompxray-cpu-device>/libflang-cpu.a)
