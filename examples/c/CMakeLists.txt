add_library(clarica_c SHARED library.cpp)
add_library(clarica::c ALIAS clarica_c)
target_include_directories(clarica_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(clarica_c PRIVATE clarica_engine clarica_warnings)
# The interface only grows, so its version does not follow the release's.
set_target_properties(clarica_c PROPERTIES OUTPUT_NAME clarica EXPORT_NAME c SOVERSION 1
                      WINDOWS_EXPORT_ALL_SYMBOLS ON)
clarica_export_only(clarica_c "clarica_*")

if(CLARICA_INSTALL)
  install(TARGETS clarica_c EXPORT clarica-c-targets)
  install(EXPORT clarica-c-targets NAMESPACE clarica:: DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/clarica)
  set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH pkgconfig_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(clarica-c.pc.in clarica-c.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clarica-c.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
