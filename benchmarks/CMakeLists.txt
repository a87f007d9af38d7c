add_subdirectory(papers)
add_subdirectory(speed)
