#include <clarica/clarica.hpp>

int main() {
  std::vector<float> audio(48000);  // Your recording goes here. This is a second of hiss.
  for (float& sample : audio) sample = std::rand() % 2 == 0 ? 0.1F : -0.1F;

  clarica::Enhancer<> enhancer({.sample_rate = 48000});      // The model is built in.
  const std::vector<float> clean = enhancer.enhance(audio);  // A whole signal, with no delay.
  enhancer.process(audio, audio);                            // Or a stream, in blocks of any size.
  return *std::max_element(clean.end() - 4800, clean.end()) < 0.07F ? 0 : 1;  // The hiss fell.
}
