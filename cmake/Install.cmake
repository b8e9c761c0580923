# The installed tree. Its bin and lib are siblings, as in the build tree, so the
# commands find the libraries wherever it is moved.
install(TARGETS ompxray ompxray-launcher ompxray-cc EXPORT ompxray
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS ompxray-fix ompxray-report DESTINATION bin)
install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ompxray DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY include share DESTINATION . PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs examples DESTINATION share/doc/ompxray PATTERN .* EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/ompxray)

# The CMake package, which the build tree has too.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ompxray-config-version.cmake COMPATIBILITY AnyNewerVersion)
export(EXPORT ompxray NAMESPACE ompxray:: FILE ompxray-targets.cmake)
install(EXPORT ompxray NAMESPACE ompxray:: FILE ompxray-targets.cmake DESTINATION lib/cmake/ompxray)
file(COPY cmake/ompxray-config.cmake cmake/AddTest.cmake cmake/Rebuild.cmake DESTINATION .)
install(FILES cmake/ompxray-config.cmake cmake/AddTest.cmake cmake/Rebuild.cmake
              ${PROJECT_BINARY_DIR}/ompxray-config-version.cmake DESTINATION lib/cmake/ompxray)

configure_file(cmake/ompxray.pc.in ompxray.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ompxray.pc DESTINATION lib/pkgconfig)

configure_file(cmake/modulefile.in modulefile @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/modulefile DESTINATION share/modulefiles/ompxray
        RENAME ${PROJECT_VERSION})

# A man page comes from its command's --help, and so from the option table.
find_program(OMPXRAY_HELP2MAN help2man)
function(ompxray_add_man_page name target summary)
  add_custom_command(OUTPUT ${name}.1 DEPENDS ${target} cmake/man-page.h2m VERBATIM
    COMMAND ${OMPXRAY_HELP2MAN} --no-info --name=${summary} --output=${name}.1
            --include=${PROJECT_SOURCE_DIR}/cmake/man-page.h2m $<TARGET_FILE:${target}>)
  add_custom_target(${name}-man-page ALL DEPENDS ${name}.1)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.1 DESTINATION share/man/man1)
endfunction()
if(CMAKE_CROSSCOMPILING)
  ompxray_summarize("Any compiler" "man pages" "the commands do not run here")
elseif(OMPXRAY_HELP2MAN)
  ompxray_summarize("Any compiler" "man pages")
  ompxray_add_man_page(ompxray ompxray-launcher "check the mappings of an offload program")
  ompxray_add_man_page(ompxray-cc ompxray-cc "compile with every access to mapped data checked")
  ompxray_add_man_page(ompxray-fix ompxray-fix "edit a program's directives, and prove the edits")
  ompxray_add_man_page(ompxray-report ompxray-report "merge and convert ompxray's reports")
else()
  ompxray_summarize("Any compiler" "man pages" "help2man was not found")
endif()
