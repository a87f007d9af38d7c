#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <clarica/clarica.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "material.hpp"
#include "timing.hpp"

#ifdef CLARICA_HAVE_SPEEXDSP
#include <speex/speex_preprocess.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace clarica::speed {
namespace {

using benchmark::State;

template <class E>
void time_stream(State& state, const std::vector<float>& signal, int rate, int block) {
  E enhancer({.sample_rate = rate});
  time_blocks(state, signal, block, [&](auto in, auto out) { enhancer.process(in, out); });
}

template <class E>
void add_stream(const Material& material, const std::string& name, int rate = 16000,
                int block = 160) {
  add(stream_name(name, rate, block), [=, &material](State& state) {
    time_stream<E>(state, material.noisy(rate, stream_seconds), rate, block);
  });
}

/// The 99.9th percentile of single 10 ms calls, as a percentage of their deadline.
template <class E>
void add_deadline(const Material& material, const std::string& name, int rate) {
  add("deadline/" + name + "/" + std::to_string(rate), [=, &material](State& state) {
    E enhancer({.sample_rate = rate});
    std::vector<double> seconds;
    time_blocks(state, material.noisy(rate, stream_seconds), rate / 100, [&](auto in, auto out) {
      const auto start = std::chrono::steady_clock::now();
      enhancer.process(in, out);
      seconds.push_back(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    });
    std::ranges::sort(seconds);
    state.counters["percent"] = 1e4 * seconds[seconds.size() * 999 / 1000];
  });
}

/// Construction, and the bytes that each further stream takes.
template <class E>
void add_construction(const std::string& name) {
  add("construct/" + name, [](State& state) {
    const E first({.sample_rate = 16000});
    while (state.KeepRunning()) benchmark::DoNotOptimize(E({.sample_rate = 16000}));
#ifdef __GLIBC__
    std::vector<std::unique_ptr<E>> streams(100);
    const std::size_t before = mallinfo2().uordblks;
    for (auto& stream : streams) stream = std::make_unique<E>(Options{.sample_rate = 16000});
    state.counters["bytes"] = static_cast<double>(mallinfo2().uordblks - before) / 100;
#endif
  });
}

template <class E>
void add_preset(const Material& material, const std::string& name, const std::vector<int>& rates) {
  for (const int rate : rates) {
    add_stream<E>(material, name, rate, rate / 100);
    add_deadline<E>(material, name, rate);
  }
  for (const int block : {1, 16, 256, 4096}) add_stream<E>(material, name, 16000, block);
  for (const int seconds : {1, 600}) {
    add("whole/" + name + "/" + std::to_string(seconds) + "s", [=, &material](State& state) {
      const std::vector<float> noisy = material.noisy(16000, seconds);
      E enhancer({.sample_rate = 16000});
      while (state.KeepRunning()) benchmark::DoNotOptimize(enhancer.enhance(noisy));
      count_seconds(state, seconds);
    });
  }
  for (const auto& [kind, level] :
       {std::pair{"silence", 0.0F}, {"denormal", 1e-39F}, {"faint", 1e-10F}}) {
    add("quiet/" + name + "/" + kind, [&material, factor = level](State& state) {
      std::vector<float> signal = material.noisy(16000, stream_seconds);
      for (float& x : signal) x *= factor;
      time_stream<E>(state, signal, 16000, 160);
    });
  }
  add_construction<E>(name);
}

template <class Prior, class Estimator>
void add_both_bases(const Material& material, const std::string& name) {
  add_stream<Enhancer<Prior, Estimator>>(material, "subband-" + name);
  add_stream<Enhancer<Prior, Estimator, FastIca, FixedScales, GatedNoise, HongBasis>>(
      material, "dense-" + name);
}

template <class Prior>
void add_estimators(const Material& material, const std::string& prior) {
  add_both_bases<Prior, ApproximateMap>(material, prior + "-approximate-map");
  add_both_bases<Prior, IterativeThresholding>(material, prior + "-iterative-thresholding");
  add_both_bases<Prior, MlShrinkage>(material, prior + "-ml-shrinkage");
}

#ifdef CLARICA_HAVE_SPEEXDSP
void add_speexdsp(const Material& material, int rate) {
  add(stream_name("speexdsp", rate, rate / 100), [=, &material](State& state) {
    std::vector<std::int16_t> signal;
    for (const float x : material.noisy(rate, stream_seconds))
      signal.push_back(detail::to_sample<std::int16_t>(32768 * x));
    const std::unique_ptr<SpeexPreprocessState, void (*)(SpeexPreprocessState*)> speex(
        speex_preprocess_state_init(rate / 100, rate), speex_preprocess_state_destroy);
    time_blocks(state, signal, rate / 100, [&](auto in, auto out) {
      std::ranges::copy(in, out.begin());
      speex_preprocess_run(speex.get(), out.data());
    });
  });
}
#endif

}  // namespace

void register_streaming(const Material& material) {
  const std::vector<int> rates{8000, 16000, 44100, 48000};
#ifdef CLARICA_HAVE_SPEEXDSP
  for (const int rate : rates) add_speexdsp(material, rate);
#endif
  add_preset<Enhancer<>>(material, "default", rates);
  add_preset<LightEnhancer>(material, "light", rates);
  add_preset<Hong2004>(material, "hong2004", {16000});
  add_preset<Kong2004>(material, "kong2004", {8000, 16000});
  add_estimators<Laplacian>(material, "laplacian");
  add_estimators<Ggm>(material, "ggm");
}

}  // namespace clarica::speed
