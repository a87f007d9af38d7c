cmake_minimum_required(VERSION 3.21)
project(clarica LANGUAGES CXX)

find_package(Eigen3 REQUIRED NO_MODULE)
add_library(clarica INTERFACE)
add_library(clarica::clarica ALIAS clarica)
target_include_directories(clarica INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(clarica INTERFACE cxx_std_20)
target_link_libraries(clarica INTERFACE Eigen3::Eigen)
