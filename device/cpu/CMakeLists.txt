# The OpenMP runtime that goes into the images of LLVM's CPU device.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ompxray-cpu-device STATIC ${sources})
target_include_directories(ompxray-cpu-device PRIVATE ..)
target_compile_options(ompxray-cpu-device
  PRIVATE -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
# One object, so that a link takes all of it or nothing.
set_target_properties(ompxray-cpu-device PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  OUTPUT_NAME cpu-device ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
# The manual has plain flang builds link it by this name.
add_custom_command(TARGET ompxray-cpu-device POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:ompxray-cpu-device>
          $<TARGET_FILE_DIR:ompxray-cpu-device>/libflang-cpu.a)
