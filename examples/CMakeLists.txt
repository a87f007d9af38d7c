find_package(Threads REQUIRED)

add_subdirectory(cli)  # It finds libsndfile, for the clip too.
add_subdirectory(ladspa)

add_library(clarica_clip STATIC clip.cpp)
target_compile_definitions(clarica_clip PRIVATE
                           CLARICA_CLIP_PATH="${CMAKE_CURRENT_SOURCE_DIR}/data/speech.wav")
target_link_libraries(clarica_clip PUBLIC clarica::clarica clarica_warnings
                      PRIVATE PkgConfig::sndfile)

# Each of these exits with a failure unless it reduces the noise, so each is a test too.
set(examples demo quick_start audio_callback embedded_model custom_prior custom_estimator
             custom_tracking compare)
foreach(name IN LISTS examples ITEMS fair_table train_model)
  add_executable(clarica_example_${name} ${name}.cpp)
  set_target_properties(clarica_example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(clarica_example_${name} PRIVATE clarica_clip)
  if(name IN_LIST examples)
    # A third of each one's time goes on parsing the library, so the first does that for all.
    if(name STREQUAL "demo")
      target_precompile_headers(clarica_example_demo PRIVATE <clarica/clarica.hpp>)
    else()
      target_precompile_headers(clarica_example_${name} REUSE_FROM clarica_example_demo)
    endif()
    add_test(NAME example.${name} COMMAND clarica_example_${name})
  endif()
endforeach()

target_link_libraries(clarica_example_fair_table PRIVATE PkgConfig::sndfile Threads::Threads)
if(CLARICA_BENCHMARKS_BY_NAME)  # It is one of them in all but its place.
  set_target_properties(clarica_example_fair_table PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT generated/my_voice.hpp generated/my_voice.clarica
                   COMMAND clarica_example_train_model DEPENDS clarica_example_train_model
                   WORKING_DIRECTORY generated)
target_sources(clarica_example_embedded_model PRIVATE generated/my_voice.hpp)
target_include_directories(clarica_example_embedded_model PRIVATE
                           ${CMAKE_CURRENT_BINARY_DIR}/generated)
