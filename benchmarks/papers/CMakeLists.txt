if(NOT TARGET clarica_audio_files)
  message(STATUS "clarica_papers is left out: it reads audio through CLARICA_BUILD_EXAMPLES")
  return()
endif()

add_executable(clarica_papers main.cpp)
target_link_libraries(clarica_papers PRIVATE clarica::clarica clarica_audio_files clarica_warnings)
