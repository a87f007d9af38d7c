find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# The asan preset sets CLARICA_TEST_FILTERS. It leaves out long tests of sound, whose code short ones
# reach too.
function(clarica_add_doctest name)
  add_executable(${name} main.cpp signals.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE clarica::clarica clarica_warnings doctest::doctest
                                        Threads::Threads)
  target_compile_definitions(${name} PRIVATE CLARICA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name} ${CLARICA_TEST_FILTERS})
endfunction()

clarica_add_doctest(clarica_tests
  basis_test.cpp
  composition_test.cpp
  estimator_test.cpp
  evaluation_test.cpp
  gradient_test.cpp
  model_test.cpp
  network_test.cpp
  papers_test.cpp
  pitch_test.cpp
  prior_test.cpp
  released_test.cpp
  robustness_test.cpp
  streaming_test.cpp
  training_test.cpp
  voice_test.cpp)
# Most of the time goes on templates that every file shares.
set_target_properties(clarica_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Eigen calls malloc itself, so replacing operator new would miss it; the linker sees both.
  target_sources(clarica_tests PRIVATE real_time_test.cpp)
  foreach(symbol malloc calloc realloc _Znwm _ZnwmSt11align_val_t pthread_mutex_lock)
    target_link_options(clarica_tests PRIVATE LINKER:--wrap=${symbol})
  endforeach()
endif()

clarica_add_doctest(clarica_thread_tests thread_test.cpp)

add_subdirectory(c)
add_subdirectory(cli)
add_subdirectory(consumers)
add_subdirectory(fuzz)
add_subdirectory(ladspa)
