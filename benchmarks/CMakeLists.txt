add_subdirectory(ablation)
add_subdirectory(papers)
add_subdirectory(speed)
