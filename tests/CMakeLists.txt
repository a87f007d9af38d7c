find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# doctest 2.4.9 uses __COUNTER__ and <ciso646>, which Clang reports even from a system header.
# Link it after clarica_warnings, whose -Wpedantic would turn these on again.
target_compile_options(doctest::doctest INTERFACE
                       "$<$<CXX_COMPILER_ID:Clang>:@${CMAKE_CURRENT_SOURCE_DIR}/doctest_warnings.rsp>")

# The asan-short and tsan presets name fewer files.
if(NOT CLARICA_TEST_FILES)
  set(CLARICA_TEST_FILES
    basis_test.cpp
    combination_test.cpp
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
    thread_test.cpp
    training_test.cpp
    voice_test.cpp)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(APPEND CLARICA_TEST_FILES real_time_test.cpp)
  endif()
endif()

add_executable(clarica_tests main.cpp signals.cpp ${CLARICA_TEST_FILES})
target_link_libraries(clarica_tests PRIVATE clarica::clarica clarica_warnings doctest::doctest
                                            Threads::Threads)
target_compile_definitions(clarica_tests PRIVATE CLARICA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Most of the time goes on templates that every file shares.
set_target_properties(clarica_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME clarica_tests COMMAND clarica_tests)

if(real_time_test.cpp IN_LIST CLARICA_TEST_FILES)
  # Eigen calls malloc itself, so replacing operator new would miss it; the linker sees both.
  foreach(symbol malloc calloc realloc _Znwm _ZnwmSt11align_val_t pthread_mutex_lock)
    target_link_options(clarica_tests PRIVATE LINKER:--wrap=${symbol})
  endforeach()
endif()

add_subdirectory(c)
add_subdirectory(cli)
add_subdirectory(consumers)
add_subdirectory(fuzz)
add_subdirectory(ladspa)
