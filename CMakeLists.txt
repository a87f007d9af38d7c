cmake_minimum_required(VERSION 4.4)

file(STRINGS include/clarica/version.hpp version_line REGEX "string_view library_version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/clarica/version.hpp)

project(clarica VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Header-only speech denoiser on independent component analysis")

# A project that takes clarica in gets the library's target and nothing else.
option(CLARICA_BUILD_EXAMPLES "Build the command, the LADSPA plug-in and the short examples"
       ${PROJECT_IS_TOP_LEVEL})
option(CLARICA_BUILD_C_LIBRARY "Build libclarica, the C interface. The examples imply it." OFF)
option(CLARICA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CLARICA_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CLARICA_BUILD_FUZZER "Build the model parser's fuzzer with the tests (needs Clang)" OFF)
option(CLARICA_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CLARICA_WARNINGS_AS_ERRORS "Fail on a warning in clarica's own programs" OFF)

include(GNUInstallDirs)
include(cmake/eigen.cmake)

add_library(clarica INTERFACE)
add_library(clarica::clarica ALIAS clarica)
target_include_directories(clarica INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# GCC 16's default standard, so that including the headers changes no flag in a user's build.
target_compile_features(clarica INTERFACE cxx_std_20)
target_link_libraries(clarica INTERFACE Eigen3::Eigen)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
  include(cmake/doxygen.cmake)
endif()

if(CLARICA_BUILD_C_LIBRARY OR CLARICA_BUILD_EXAMPLES OR CLARICA_BUILD_TESTS OR CLARICA_BUILD_BENCHMARKS)
  include(cmake/programs.cmake)
endif()
if(CLARICA_BUILD_TESTS)
  enable_testing()
endif()

if(CLARICA_BUILD_C_LIBRARY OR CLARICA_BUILD_EXAMPLES)
  include(cmake/variants.cmake)
  add_subdirectory(examples/engine)
  add_subdirectory(examples/c)
endif()
if(CLARICA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CLARICA_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(CLARICA_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(CLARICA_INSTALL)
  include(cmake/install.cmake)
endif()
