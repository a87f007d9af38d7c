# clarica as other projects meet it: their compiler flags, their ways to get it, their mistakes.

if(MSVC)
  return()
endif()

foreach(name no_exceptions fast_math)
  add_executable(clarica_${name} flags.cpp)
  target_link_libraries(clarica_${name} PRIVATE clarica::clarica clarica_warnings)
  add_test(NAME flags.${name} COMMAND clarica_${name} expected.f32)
endforeach()
target_compile_options(clarica_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
target_compile_options(clarica_fast_math PRIVATE -O2 -ffast-math)
target_link_options(clarica_fast_math PRIVATE -ffast-math)
set_tests_properties(flags.no_exceptions PROPERTIES FIXTURES_SETUP expected_output)
set_tests_properties(flags.fast_math PROPERTIES FIXTURES_REQUIRED expected_output)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(eigen $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
set(include ${PROJECT_SOURCE_DIR}/include)

add_test(NAME consumer.missing_requirements
         COMMAND ${CMAKE_COMMAND} -Dcompiler=${CMAKE_CXX_COMPILER} -Dinclude=${include}
                 -Deigen=${eigen} -P ${CMAKE_CURRENT_SOURCE_DIR}/missing_requirements.cmake)
add_test(NAME consumer.headers_alone
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.sh ${include} ${eigen})

set(routes own_eigen fetched_eigen include_path old_standard)
if(CLARICA_INSTALL AND PROJECT_IS_TOP_LEVEL)
  list(APPEND routes find_package pkg_config)
  if(TARGET clarica_c)
    list(APPEND routes c)
  endif()
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  list(APPEND routes fetch_content)
endif()
foreach(route IN LISTS routes)
  add_test(NAME consumer.${route} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${route}
                                          ${PROJECT_BINARY_DIR} ${eigen})
endforeach()

list(TRANSFORM routes PREPEND consumer.)
set_tests_properties(${routes} consumer.missing_requirements consumer.headers_alone PROPERTIES
                     LABELS consumer ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
