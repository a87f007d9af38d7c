cmake_minimum_required(VERSION 4.4)
project(app LANGUAGES C)

find_package(clarica REQUIRED COMPONENTS c)
add_executable(app ../../../examples/c/denoise.c)
target_compile_features(app PRIVATE c_std_23)
target_link_libraries(app PRIVATE clarica::c)
