if(NOT TARGET clarica_ladspa)
  return()
endif()

add_test(NAME ladspa.hosts
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/hosts.sh $<TARGET_FILE:clarica_ladspa>
                 ${PROJECT_SOURCE_DIR}/examples/data/speech.wav)
