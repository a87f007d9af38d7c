find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile>=1.1)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET GLOBAL libavformat>=59.27 libavcodec libavutil
                  libswresample)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(clarica_audio_files STATIC
  files/audio_reader.cpp
  files/audio_sample.cpp
  files/audio_writer.cpp
  files/carried.cpp
  files/chunks.cpp
  files/container_sink.cpp
  files/container_source.cpp
  files/demuxer.cpp
  files/descriptor.cpp
  files/formats.cpp
  files/input_file.cpp
  files/listing.cpp
  files/outline.cpp
  files/output_file.cpp
  files/partial_files.cpp
  files/progress.cpp
  files/rare_formats.cpp
  files/track_decoder.cpp
  files/track_encoder.cpp)
set_target_properties(clarica_audio_files PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(clarica_audio_files PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clarica_audio_files PUBLIC clarica::clarica PkgConfig::ffmpeg Threads::Threads
                                          PRIVATE PkgConfig::sndfile clarica_warnings)

# Compiled as one unit, since CLI11 and Eigen cost more to parse than these files do.
set(commands
  main.cpp
  compare/chart.cpp
  compare/compare.cpp
  compare/contest.cpp
  compare/page.cpp
  compare/pairs.cpp
  denoise/denoise.cpp
  denoise/one_file.cpp
  denoise/whole_folder.cpp
  plot/canvas.cpp
  plot/picture.cpp
  plot/spectrogram.cpp
  recipe.cpp
  train/train.cpp)
clarica_add_variants(clarica_training train/job.cpp clarica_audio_files clarica_engine)
if(CLARICA_INSTRUCTION_SETS)  # The tests then train with a wider copy, unless the processor is old.
  target_compile_options(clarica_training PRIVATE ${CLARICA_UNRUN_OPTIONS})
endif()

add_executable(clarica_cli ${commands})
set_target_properties(clarica_cli PROPERTIES OUTPUT_NAME clarica UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(clarica_cli PRIVATE clarica_engine clarica_training clarica_audio_files clarica_warnings
                      CLI11::CLI11 PkgConfig::stb)
if(CLARICA_INSTALL)
  install(TARGETS clarica_cli)
endif()
