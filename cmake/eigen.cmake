# Provides Eigen3::Eigen: the enclosing project's, or else an installed one, or else a download.

if(NOT TARGET Eigen3::Eigen)
  # Asking for 3.4 would turn down Eigen 5, and Eigen 3.4 turns down a range that reaches 5.
  find_package(Eigen3 QUIET NO_MODULE)
  if(Eigen3_FOUND AND Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "clarica needs Eigen 3.4 or later, and ${Eigen3_DIR} has "
                        "${Eigen3_VERSION}. Set Eigen3_DIR to a later one, or set "
                        "CMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON to download one.")
  endif()
endif()

if(NOT TARGET Eigen3::Eigen)
  message(STATUS "clarica: no Eigen found, so fetching Eigen 5.0.1")
  include(FetchContent)
  # A SOURCE_SUBDIR with no CMakeLists.txt keeps Eigen's own tests and install rules out.
  FetchContent_Declare(eigen
    URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
    URL_HASH SHA256=e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(eigen)
endif()

# Still absent unless the enclosing project had declared an `eigen` download of its own.
if(NOT TARGET Eigen3::Eigen)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE ${eigen_SOURCE_DIR})
endif()
