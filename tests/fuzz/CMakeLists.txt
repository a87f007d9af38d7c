if(NOT CLARICA_BUILD_FUZZER)
  return()
endif()

add_executable(clarica_fuzz_seeds write_seeds.cpp)
target_link_libraries(clarica_fuzz_seeds PRIVATE clarica::clarica clarica_warnings)

add_executable(clarica_model_fuzzer model_fuzzer.cpp)
target_link_libraries(clarica_model_fuzzer PRIVATE clarica::clarica clarica_warnings)
target_compile_options(clarica_model_fuzzer PRIVATE -fsanitize=fuzzer)
target_link_options(clarica_model_fuzzer PRIVATE -fsanitize=fuzzer)

# The low limit on one allocation catches a parser that believes a claimed size.
set(CLARICA_FUZZ_SECONDS 600 CACHE STRING "How long the clarica_fuzz target runs")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
add_custom_target(clarica_fuzz
  COMMAND clarica_fuzz_seeds
  COMMAND clarica_model_fuzzer -max_total_time=${CLARICA_FUZZ_SECONDS} -malloc_limit_mb=64
          -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/ .
  WORKING_DIRECTORY corpus USES_TERMINAL)
