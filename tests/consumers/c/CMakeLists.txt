cmake_minimum_required(VERSION 3.21)
project(app LANGUAGES C)

find_package(clarica REQUIRED COMPONENTS c)
add_executable(app ../../../examples/c/denoise.c)
target_link_libraries(app PRIVATE clarica::c)
