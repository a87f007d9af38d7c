if(NOT TARGET clarica_cli)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_program(CLARICA_FFMPEG ffmpeg REQUIRED)
find_program(CLARICA_SOX sox REQUIRED)

add_executable(clarica_cli_tests
  sandbox.cpp
  compare_test.cpp
  folder_test.cpp
  format_test.cpp
  option_test.cpp
  pipe_test.cpp
  plot_test.cpp
  recording_test.cpp
  safety_test.cpp
  sample_test.cpp
  train_test.cpp)
set_target_properties(clarica_cli_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(clarica_cli_tests PRIVATE clarica::clarica clarica_audio_files
                      clarica_warnings doctest::doctest nlohmann_json::nlohmann_json PkgConfig::sndfile
                      PkgConfig::stb)
target_compile_definitions(clarica_cli_tests PRIVATE
  CLARICA_COMMAND_DIR="$<TARGET_FILE_DIR:clarica_cli>"
  CLARICA_SPEECH_PATH="${CMAKE_CURRENT_SOURCE_DIR}/../../examples/data/speech.wav")
# The work is done in the command, so optimising these would only slow the build.
target_compile_options(clarica_cli_tests PRIVATE -O0)
add_dependencies(clarica_cli_tests clarica_cli)
add_test(NAME clarica_cli_tests COMMAND clarica_cli_tests)
set_tests_properties(clarica_cli_tests PROPERTIES TIMEOUT 300)

# The command's own code under the sanitizers, on the same engine. CI runs the tests on it too.
set(sources "")
foreach(target clarica_cli clarica_audio_files)
  get_target_property(own ${target} SOURCES)
  list(APPEND sources ${own})
endforeach()
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/examples/cli/)
add_executable(clarica_sanitised EXCLUDE_FROM_ALL ${sources})
set_target_properties(clarica_sanitised PROPERTIES OUTPUT_NAME clarica RUNTIME_OUTPUT_DIRECTORY sanitised
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The checks that this file turns off are slow to compile.
set(sanitizers @${PROJECT_SOURCE_DIR}/tests/sanitisers.rsp)
target_compile_options(clarica_sanitised PRIVATE -Og ${sanitizers})
target_link_options(clarica_sanitised PRIVATE ${sanitizers})
target_link_libraries(clarica_sanitised PRIVATE $<TARGET_PROPERTY:clarica_cli,LINK_LIBRARIES>
                                                PkgConfig::sndfile)
