#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <span>

#include "clarica/clarica.hpp"
#include "clarica/studio.hpp"
#include "signals.hpp"

namespace clarica::test {

/// The most involved path through the library that is not a preset.
using Thresholding = Enhancer<Laplacian, IterativeThresholding>;

/// The most that a preset delays, in seconds. Nothing that it does reaches further back or ahead.
template <class E>
inline constexpr double longest_delay = std::same_as<E, StudioEnhancer> ? 0.08 : 0.02;

/// Streams a signal in blocks of `next_length()` samples, in place.
template <class E, class Length>
Signal streamed(E& enhancer, Signal signal, Length next_length) {
  for (std::span<float> rest = signal; !rest.empty();) {
    const std::span<float> block = rest.first(std::min<std::size_t>(next_length(), rest.size()));
    enhancer.process(block, block);
    rest = rest.subspan(block.size());
  }
  return signal;
}

/// The result of a new enhancer without the delay. Unlike `enhance`, it fits no basis.
template <class E>
Signal denoised(const Signal& signal, const Options& options = {.sample_rate = 16000}) {
  E enhancer(options);
  Signal output = streamed(enhancer, signal, [&] { return signal.size(); });
  const Signal tail = enhancer.flush();
  output.insert(output.end(), tail.begin(), tail.end());
  output.erase(output.begin(), output.begin() + std::ssize(tail));
  return output;
}

}  // namespace clarica::test

TYPE_TO_STRING_AS("default", clarica::Enhancer<>);
TYPE_TO_STRING_AS("studio", clarica::StudioEnhancer);
TYPE_TO_STRING_AS("light", clarica::LightEnhancer);
TYPE_TO_STRING_AS("hong2004", clarica::Hong2004);
TYPE_TO_STRING_AS("kong2004", clarica::Kong2004);

#define CLARICA_PRACTICAL_PRESETS Enhancer<>, StudioEnhancer, LightEnhancer
#define CLARICA_PRESETS CLARICA_PRACTICAL_PRESETS, Hong2004, Kong2004
