# Settings for clarica's own programs. None of them reaches a user of clarica::clarica.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_library(clarica_warnings INTERFACE)
if(MSVC)
  target_compile_options(clarica_warnings INTERFACE /W3 $<$<BOOL:${CLARICA_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(clarica_warnings INTERFACE -Wall -Wextra -Wpedantic
                         $<$<BOOL:${CLARICA_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
