cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(clarica GIT_REPOSITORY ${clarica_url} GIT_TAG ${clarica_tag})
FetchContent_MakeAvailable(clarica)

include(../app/app.cmake)
if(eigen_POPULATED OR EXISTS ${FETCHCONTENT_BASE_DIR}/eigen-subbuild)
  message(FATAL_ERROR "Eigen was fetched, though one is installed")
endif()
