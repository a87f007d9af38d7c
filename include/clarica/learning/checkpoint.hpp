#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "clarica/learning/optimiser.hpp"
#include "clarica/model/file.hpp"

// A checkpoint has a model file's header, and one section: the run's fingerprint, the steps done,
// and the optimiser's state at full precision. It serves only the run that wrote it.

namespace clarica::detail::net {

inline constexpr std::uint32_t checkpoint_section = 0x100;

inline void save_checkpoint(const std::filesystem::path& path, std::uint32_t fingerprint, int step,
                            const Optimiser& optimiser) {
  ByteWriter out;
  out.integer(checkpoint_section);
  out.integer(8 + weight_count * 3 * sizeof(float));
  out.integer(fingerprint);
  out.integer(step);
  for (const auto* values : {&optimiser.weights, &optimiser.momentum, &optimiser.variance}) {
    for (const float value : *values) out.real(value);
  }
  write_file(path, write_envelope(out.bytes));
}

/// Returns the steps done.
inline int load_checkpoint(const std::filesystem::path& path, std::uint32_t fingerprint, Optimiser& optimiser) {
  const Bytes bytes = read_file(path, max_model_size + 1);
  ByteReader in{read_envelope(bytes)};
  const bool is_checkpoint = in.integer() == checkpoint_section;
  in.integer();  // Its length.
  if (!is_checkpoint || in.integer() != fingerprint) {
    reject_model(ModelError::Cause::mismatched,
                 path.string() + " is not a checkpoint of this run: resume with the same recordings, "
                                 "model, steps and seed, or remove it to start again");
  }
  const auto step = static_cast<int>(in.integer());
  for (auto* values : {&optimiser.weights, &optimiser.momentum, &optimiser.variance}) {
    for (float& value : *values) value = in.real();
  }
  return step;
}

}  // namespace clarica::detail::net
