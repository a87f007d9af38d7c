# The program that every CMake consumer builds, and the check that it got the library alone.

add_executable(app ${CMAKE_CURRENT_LIST_DIR}/main.cpp ${CMAKE_CURRENT_LIST_DIR}/denoise.cpp)
target_link_libraries(app PRIVATE clarica::clarica)

get_target_property(flags clarica::clarica INTERFACE_COMPILE_OPTIONS)
get_target_property(links clarica::clarica INTERFACE_LINK_LIBRARIES)
if(clarica_SOURCE_DIR)
  get_directory_property(targets DIRECTORY ${clarica_SOURCE_DIR} BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY ${clarica_SOURCE_DIR} SUBDIRECTORIES)
  list(REMOVE_ITEM targets clarica)
endif()
list(REMOVE_ITEM links Eigen3::Eigen)
foreach(leak flags links targets folders CMAKE_BUILD_TYPE)
  if(${leak})
    message(FATAL_ERROR "clarica leaked into its consumer: ${leak} = ${${leak}}")
  endif()
endforeach()
