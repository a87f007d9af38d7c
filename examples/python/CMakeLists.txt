# pip builds this through pyproject.toml.
cmake_minimum_required(VERSION 4.4)
project(clarica_python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

set(CLARICA_BUILD_C_LIBRARY ON)  # For its engine.
add_subdirectory(../.. clarica EXCLUDE_FROM_ALL)

nanobind_add_module(_engine NOMINSIZE module.cpp)
target_link_libraries(_engine PRIVATE clarica_engine)
install(TARGETS _engine LIBRARY DESTINATION clarica)
install(FILES ../../LICENSE ../../docs/credits.md DESTINATION clarica)
