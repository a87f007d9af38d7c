#include "denoise.hpp"

#include <clarica/clarica.hpp>

std::vector<float> denoise(const std::vector<float>& noisy) {
  return clarica::Enhancer<>({.sample_rate = 16000}).enhance(noisy);
}

const void* model_there() { return &clarica::built_in_model(); }

const void* bytes_there() { return clarica_subband_model; }
