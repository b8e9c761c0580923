add_library(ompxray-command STATIC Command.cpp CommandLine.cpp)
target_compile_definitions(ompxray-command PUBLIC OMPXRAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(ompxray-command PUBLIC ompxray-core PRIVATE CLI11::CLI11)
target_link_options(ompxray-command INTERFACE LINKER:--as-needed)

# Parsing a command line takes no time, and optimizing the parser a long one.
set_source_files_properties(CommandLine.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(ompxray-launcher Launcher.cpp)
add_executable(ompxray::launcher ALIAS ompxray-launcher)
set_target_properties(ompxray-launcher PROPERTIES OUTPUT_NAME ompxray EXPORT_NAME launcher)
target_link_libraries(ompxray-launcher PRIVATE ompxray-command)
add_dependencies(ompxray-launcher ompxray)

add_executable(ompxray-cc CompilerLauncher.cpp Compilers.cpp)
set_target_properties(ompxray-cc PROPERTIES UNITY_BUILD ON)
target_link_libraries(ompxray-cc PRIVATE ompxray-command)

add_executable(ompxray-report ReportMerger.cpp)
target_link_libraries(ompxray-report PRIVATE ompxray-command ompxray-offline nlohmann_json::nlohmann_json)

add_executable(ompxray-fix Prover.cpp)
target_link_libraries(ompxray-fix PRIVATE ompxray-command ompxray-offline)
add_dependencies(ompxray-fix ompxray-launcher)

# Only the library runs it, so it lies beside that.
add_executable(ompxray-stand-in StandInCommand.cpp)
set_target_properties(ompxray-stand-in PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray)
target_link_libraries(ompxray-stand-in PRIVATE ompxray-core)
target_link_options(ompxray-stand-in PRIVATE LINKER:--as-needed)

add_executable(ompxray::cc ALIAS ompxray-cc)
set_target_properties(ompxray-cc PROPERTIES EXPORT_NAME cc)
