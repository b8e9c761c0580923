add_library(ompxray-command STATIC Command.cpp)
target_compile_definitions(ompxray-command PUBLIC OMPXRAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(ompxray-command PUBLIC ompxray-core CLI11::CLI11)
target_link_options(ompxray-command INTERFACE LINKER:--as-needed)

add_executable(ompxray-launcher Launcher.cpp)
set_target_properties(ompxray-launcher PROPERTIES OUTPUT_NAME ompxray)
target_compile_definitions(ompxray-launcher
  PRIVATE OMPXRAY_LIBRARY_FROM_BIN="../lib/$<TARGET_FILE_NAME:ompxray>")
target_link_libraries(ompxray-launcher PRIVATE ompxray-command)

add_executable(ompxray-cc CompilerLauncher.cpp)
target_link_libraries(ompxray-cc PRIVATE ompxray-command)
