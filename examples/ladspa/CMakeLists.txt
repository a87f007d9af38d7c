find_path(CLARICA_LADSPA_INCLUDE_DIR ladspa.h REQUIRED DOC "From the LADSPA SDK")

add_library(clarica_ladspa MODULE plugin.cpp)
target_include_directories(clarica_ladspa SYSTEM PRIVATE ${CLARICA_LADSPA_INCLUDE_DIR})
target_link_libraries(clarica_ladspa PRIVATE clarica_engine clarica_warnings)
set_target_properties(clarica_ladspa PROPERTIES PREFIX "" OUTPUT_NAME clarica)
clarica_export_only(clarica_ladspa ladspa_descriptor)

if(CLARICA_INSTALL)
  # Hosts search lib/ladspa even where other libraries go in a folder for each architecture.
  install(TARGETS clarica_ladspa LIBRARY DESTINATION lib/ladspa)
endif()
