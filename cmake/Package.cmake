# The Debian package: cpack --config build/CPackConfig.cmake
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The ompxray project")
set(CPACK_PACKAGE_DESCRIPTION
    "It checks unmodified programs on LLVM's libomptarget, on a GPU or on the CPU\ndevice, and names the variable, the line and the fix.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-19, clang-tools-19, libomp-19-dev, gdb")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageTools.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
