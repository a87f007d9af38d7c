# No test runs these, so the test preset builds them only by name. The linter takes their flags from
# it, and compiles them with every warning.
if(CLARICA_BENCHMARKS_BY_NAME)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(ablation)
add_subdirectory(papers)
add_subdirectory(speed)
