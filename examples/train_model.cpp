// Trains a model, and writes it as a file and as the header that embedded_model.cpp includes.

#include <clarica/clarica.hpp>
#include <fstream>
#include <iostream>

#include "clip.hpp"

int main() {
  const Clip clip = Clip::load();
  // A real model wants minutes of speech, and other speech to be scored on.
  const auto trained = clarica::LightEnhancer::train(clip.clean, {.sample_rate = clip.sample_rate});
  std::cout << (trained.report.converged ? "Converged" : "Stopped") << " after "
            << trained.report.iterations << " iterations\n";

  clarica::save_model(trained.model, "my_voice.clarica");  // For load_model, or --model.
  std::ofstream header("my_voice.hpp");
  header << clarica::model_to_header(trained.model, "my_voice") << std::flush;
  return header ? 0 : 1;
}
