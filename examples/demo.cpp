// What `./run demo` runs: denoises the bundled clip, and leaves it in the current folder to hear.

#include <clarica/clarica.hpp>
#include <iostream>

#include "clip.hpp"

int main() try {
  const Clip clip = Clip::load();
  clarica::Enhancer<> enhancer({.sample_rate = clip.sample_rate});
  const std::vector<float> denoised = enhancer.enhance(clip.noisy);

  const std::filesystem::path before = std::filesystem::absolute("noisy.wav");
  const std::filesystem::path after = std::filesystem::absolute("denoised.wav");
  clip.write(before, clip.noisy);
  clip.write(after, denoised);
  const bool improved = clip.report("Speech in white noise", denoised);
  std::cout << "Before: " << before.string() << "\nAfter:  " << after.string() << '\n';
  return improved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
