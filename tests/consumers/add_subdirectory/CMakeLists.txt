cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

# This consumer finds no installed Eigen. It brings a target of its own, or lets clarica fetch one.
set(CMAKE_DISABLE_FIND_PACKAGE_Eigen3 ON)
if(own_eigen)
  add_library(vendored_eigen INTERFACE)
  add_library(Eigen3::Eigen ALIAS vendored_eigen)
  target_include_directories(vendored_eigen INTERFACE ${own_eigen})
endif()

add_subdirectory(../../.. clarica)

include(../app/app.cmake)
