# Compiles one source for several instruction sets, so that a program can choose as it starts.
#
# Two copies of an inline function have one name, and the linker would keep either: those of Eigen
# and the standard library too. So each copy but the baseline is first linked alone, and all its
# symbols outside its own namespace are made local. examples/engine/variants.hpp does the choosing.

set(sets "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(sets avx2 avx512)
endif()
set(CLARICA_INSTRUCTION_SETS "${sets}" CACHE STRING
    "What the programs and libraries may choose at run time, beside the compiler's own target")

# Adds the static library `name`, in whose source CLARICA_VARIANT names the namespace to define.
function(clarica_add_variants name source)
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
  add_library(${name} STATIC ${source})
  target_compile_definitions(${name} PRIVATE CLARICA_VARIANT=variant_baseline)
  set(targets ${name})

  foreach(set IN LISTS CLARICA_INSTRUCTION_SETS)
    if(NOT ${set}_flags)
      message(FATAL_ERROR "CLARICA_INSTRUCTION_SETS takes avx2 and avx512, not ${set}")
    endif()
    add_library(${name}_${set} OBJECT ${source})
    list(APPEND targets ${name}_${set})
    target_compile_definitions(${name}_${set} PRIVATE CLARICA_VARIANT=variant_${set})
    target_compile_options(${name}_${set} PRIVATE ${${set}_flags} -fno-lto
                           $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}_${set}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:${name}_${set}> -o ${object}
      COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=*variant_${set}* ${object}
      DEPENDS ${name}_${set} $<TARGET_OBJECTS:${name}_${set}> VERBATIM)
    target_sources(${name} PRIVATE ${object})
    string(TOUPPER ${set} upper)
    target_compile_definitions(${name} INTERFACE CLARICA_HAS_${upper})
  endforeach()

  foreach(target IN LISTS targets)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(${target} PUBLIC clarica::clarica PRIVATE clarica_warnings ${ARGN})
    # Hidden symbols cannot clash with another copy of clarica or Eigen in a host.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endforeach()
endfunction()

# Lets a shared library export only the symbols that match a pattern. Hidden visibility alone leaves
# the standard library's templates.
function(clarica_export_only target pattern)
  set_target_properties(${target} PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  endif()
endfunction()
