if(NOT TARGET clarica_audio_files)
  return()
endif()

add_executable(clarica_ablation main.cpp)
target_link_libraries(clarica_ablation PRIVATE clarica::clarica clarica_audio_files clarica_warnings)
