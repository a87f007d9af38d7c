find_path(CLARICA_LADSPA_INCLUDE_DIR ladspa.h REQUIRED DOC "From the LADSPA SDK")

add_library(clarica_ladspa MODULE plugin.cpp)
target_include_directories(clarica_ladspa SYSTEM PRIVATE ${CLARICA_LADSPA_INCLUDE_DIR})
target_link_libraries(clarica_ladspa PRIVATE clarica::clarica clarica_warnings)
# Hidden symbols cannot clash with another copy of clarica or Eigen in the host.
set_target_properties(clarica_ladspa PROPERTIES PREFIX "" OUTPUT_NAME clarica
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(CLARICA_INSTALL)
  # Hosts search lib/ladspa even where other libraries go in a folder for each architecture.
  install(TARGETS clarica_ladspa LIBRARY DESTINATION lib/ladspa)
endif()
