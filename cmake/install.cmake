# Installs the headers, the CMake package and the pkg-config file, and describes the CPack archive.
# Every path in them is relative, so the tree can be moved.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/clarica)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/clarica TYPE INCLUDE)
install(FILES LICENSE docs/credits.md TYPE DOC)
install(TARGETS clarica EXPORT clarica-targets)
install(EXPORT clarica-targets NAMESPACE clarica:: DESTINATION ${package_dir})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/clarica-config-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/clarica-config.cmake ${PROJECT_BINARY_DIR}/clarica-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/clarica.pc.in clarica.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clarica.pc DESTINATION ${pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR "The clarica authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
