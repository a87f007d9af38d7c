// Denoises in an audio callback. A loop over the clip stands in for the sound card.

#include <atomic>
#include <clarica/clarica.hpp>

#include "clip.hpp"

struct Microphone {
  clarica::Enhancer<> enhancer;
  std::atomic<float> attenuation_db{enhancer.max_attenuation_db()};  // Any thread may set this.

  void on_audio(std::span<float> block) noexcept {
    enhancer.set_max_attenuation_db(attenuation_db.load(std::memory_order_relaxed));
    enhancer.process(block, block);
  }
};

int main() {
  const Clip clip = Clip::load();
  // Construction allocates, so it happens before the audio thread starts.
  Microphone microphone{clarica::Enhancer<>({.sample_rate = clip.sample_rate})};
  microphone.attenuation_db = 20;

  std::vector<float> audio = clip.noisy;
  for (std::span<float> rest = audio; !rest.empty();) {
    const std::span<float> block = rest.first(std::min<std::size_t>(rest.size(), 128));
    microphone.on_audio(block);
    rest = rest.subspan(block.size());
  }

  const std::vector<float> tail = microphone.enhancer.flush();
  audio.insert(audio.end(), tail.begin(), tail.end());
  const std::span<float> aligned = std::span(audio).subspan(microphone.enhancer.latency());
  return clip.report("Blocks of 128 samples", aligned) ? 0 : 1;
}
