include(GNUInstallDirs)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile>=1.1)

add_library(clarica_audio_files STATIC
  files/audio_reader.cpp
  files/audio_sample.cpp
  files/descriptor.cpp
  files/formats.cpp
  files/input_file.cpp
  files/listing.cpp
  files/output_file.cpp
  files/partial_files.cpp
  files/progress.cpp
  files/truncation.cpp)
target_compile_features(clarica_audio_files PUBLIC cxx_std_20)
target_include_directories(clarica_audio_files PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clarica_audio_files PUBLIC PkgConfig::sndfile Threads::Threads)

add_executable(clarica_cli
  main.cpp
  train.cpp)
set_target_properties(clarica_cli PROPERTIES OUTPUT_NAME clarica)
target_link_libraries(clarica_cli PRIVATE clarica::clarica clarica_audio_files CLI11::CLI11)
install(TARGETS clarica_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
