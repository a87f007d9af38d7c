if(NOT TARGET clarica_audio_files)
  return()
endif()

find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(speexdsp IMPORTED_TARGET speexdsp)

add_executable(clarica_speed main.cpp estimators.cpp interfaces.cpp material.cpp
                             streaming.cpp training.cpp)
set_target_properties(clarica_speed PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(clarica_speed PRIVATE clarica::clarica clarica_audio_files clarica_warnings
                                            clarica::c benchmark::benchmark ${CMAKE_DL_LIBS})
add_dependencies(clarica_speed clarica_ladspa)
target_compile_definitions(clarica_speed PRIVATE
                           CLARICA_PLUGIN="$<TARGET_FILE:clarica_ladspa>"
                           CLARICA_CLIP="${PROJECT_SOURCE_DIR}/examples/data/speech.wav")
if(speexdsp_FOUND)
  target_link_libraries(clarica_speed PRIVATE PkgConfig::speexdsp)
  target_compile_definitions(clarica_speed PRIVATE CLARICA_HAVE_SPEEXDSP)
endif()
