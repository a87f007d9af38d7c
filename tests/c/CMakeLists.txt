if(NOT TARGET clarica_c)
  return()
endif()

add_executable(clarica_c_tests interface_test.cpp ../main.cpp)
target_link_libraries(clarica_c_tests PRIVATE clarica::c clarica_warnings doctest::doctest)
target_compile_definitions(clarica_c_tests PRIVATE CLARICA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(clarica_c_tests PRIVATE -O0)
add_test(NAME clarica_c_tests COMMAND clarica_c_tests)

if(TARGET clarica_cli AND "avx2" IN_LIST CLARICA_INSTRUCTION_SETS)
  add_test(NAME consumer.processors
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/processors.sh $<TARGET_FILE:clarica_c>
                   $<TARGET_FILE:clarica_cli> $<TARGET_FILE:clarica_ladspa>)
  set_tests_properties(consumer.processors PROPERTIES LABELS consumer)
endif()
