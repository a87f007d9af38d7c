// Repeats the experiments of both papers, and prints their tables. See docs/papers.md.

#include <exception>
#include <iostream>
#include <string_view>

#include "hong.hpp"
#include "kong.hpp"

int main(int argc, char** argv) {
  const std::string_view only = argc == 3 ? argv[2] : "";
  if ((argc != 2 && only != "hong" && only != "kong") || argv[1][0] == '-') {
    std::cerr << "usage: clarica_papers DATA [hong|kong]\n"
                 "  DATA/speakers: F1-1, F1-2, F2-1, F2-2, M1-1, M1-2, M2-1, M2-2\n"
                 "  DATA/noise: car, street, vacuum, cafeteria, industrial, radio, office, tv\n"
                 "  Each is an audio file of any format and sample rate.\n";
    return 2;
  }
  try {
    const papers::Recordings data(argv[1]);
    if (only != "kong") papers::HongExperiment(data).print();
    if (only != "hong") papers::KongExperiment(data).print();
  } catch (const std::exception& error) {
    std::cerr << "clarica_papers: " << error.what() << '\n';
    return 1;
  }
}
