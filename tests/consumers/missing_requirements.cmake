# Checks that each broken policy gets a short error which names its concept. One compilation serves
# all six, since the compiler spends its time in Eigen's headers.

set(ENV{LC_ALL} C)
execute_process(COMMAND ${compiler} -std=c++20 -fsyntax-only -I ${include} -isystem ${eigen} -x c++
                        ${CMAKE_CURRENT_LIST_DIR}/missing_requirements.cpp.in
                ERROR_VARIABLE errors)

foreach(role Prior Estimator Trainer Scales Noise Basis)
  set(gcc "satisfaction of '${role}Policy<[^\n]*Broken${role}")
  set(clang "because '(Broken${role}' does not satisfy '${role}Policy|${role}Policy<Broken${role})")
  if(NOT errors MATCHES "${gcc}|${clang}")
    message(FATAL_ERROR "No error names ${role}Policy:\n${errors}")
  endif()
endforeach()

string(REGEX MATCHALL "\n" lines "${errors}")
list(LENGTH lines count)
math(EXPR each "${count} / 6")
message(STATUS "Each error takes ${each} lines")
if(each GREATER 32)
  message(FATAL_ERROR "That is too long:\n${errors}")
endif()
