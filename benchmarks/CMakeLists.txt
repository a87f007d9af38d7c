add_compile_options(${CLARICA_UNRUN_OPTIONS})  # The test preset only compiles these.

add_subdirectory(ablation)
add_subdirectory(papers)
add_subdirectory(speed)
