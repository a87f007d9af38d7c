cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

find_package(clarica REQUIRED)

include(../app/app.cmake)
