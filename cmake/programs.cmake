# Settings for clarica's own programs. None of them reaches a user of clarica::clarica.

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "clarica's programs need GCC 16 or Clang 22, and ${CMAKE_CXX_COMPILER} is "
                      "version ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and use a new build folder.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_library(clarica_warnings INTERFACE)
if(MSVC)
  target_compile_options(clarica_warnings INTERFACE /W3 $<$<BOOL:${CLARICA_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(clarica_warnings INTERFACE -Wall -Wextra -Wpedantic
                         $<$<BOOL:${CLARICA_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
