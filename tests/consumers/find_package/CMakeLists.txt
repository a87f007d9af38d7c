cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(clarica REQUIRED)

include(../app/app.cmake)
