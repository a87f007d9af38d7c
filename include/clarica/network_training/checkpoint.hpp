#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "clarica/model/file.hpp"
#include "clarica/network_training/optimiser.hpp"

// A checkpoint has a model file's header, and one section: the run's fingerprint, the steps done,
// the optimiser's state at full precision, the basis, and the atoms that the run started from. It
// serves only the run that wrote it.

namespace clarica::detail::net {

inline constexpr std::uint32_t checkpoint_section = 0x100;

inline std::size_t checkpoint_size(const Optimiser& optimiser, const LearnedBasis& basis) {
  return 8 + (optimiser.weights.size() * 3 + 3 * basis.demixing.size()) * 4;
}

inline void save_checkpoint(const std::filesystem::path& path, std::uint32_t fingerprint, int step,
                            const Optimiser& optimiser, const LearnedBasis& basis,
                            const LearnedBasis& start) {
  ByteWriter out;
  out.integer(checkpoint_section);
  out.integer(checkpoint_size(optimiser, basis));
  out.integer(fingerprint);
  out.integer(step);
  for (const float* values :
       {optimiser.weights.data(), optimiser.momentum.data(), optimiser.variance.data()}) {
    for (const float value : std::span(values, optimiser.weights.size())) out.real(value);
  }
  for (const Eigen::MatrixXf* blocks : {&basis.demixing, &basis.mixing, &start.demixing}) {
    for (const float value : blocks->reshaped()) out.real(value);
  }
  write_file(path, write_envelope(out.bytes));
}

[[noreturn]] inline void reject_checkpoint(const std::filesystem::path& path) {
  reject_model(ModelError::Cause::mismatched,
               path.string() +
                   " is not a checkpoint of this run: resume with the same recordings, "
                   "model, steps and seed, or remove it to start again");
}

/// `basis` goes in as the run's starting one, and comes out as the saved one. Returns the steps
/// done.
inline int load_checkpoint(const std::filesystem::path& path, std::uint32_t fingerprint,
                           Optimiser& optimiser, LearnedBasis& basis) {
  const Bytes bytes = read_file(path, max_model_size + 1);
  const bool is_ours = bytes.size() > header_size &&
                       std::equal(model_magic.begin(), model_magic.end(), bytes.begin());
  ByteReader in{is_ours ? read_envelope(bytes) : ByteView()};
  if (!is_ours || in.integer() != checkpoint_section ||
      in.integer() != checkpoint_size(optimiser, basis) || in.integer() != fingerprint) {
    reject_checkpoint(path);
  }
  const auto step = static_cast<int>(in.integer());
  for (float* values :
       {optimiser.weights.data(), optimiser.momentum.data(), optimiser.variance.data()}) {
    for (float& value : std::span(values, optimiser.weights.size())) value = in.real();
  }
  const Eigen::MatrixXf start = basis.demixing;
  Eigen::MatrixXf saved_start = start;
  for (Eigen::MatrixXf* blocks : {&basis.demixing, &basis.mixing, &saved_start}) {
    for (float& value : blocks->reshaped()) value = in.real();
  }
  // Another build or processor learns the same basis only nearly.
  if (!saved_start.isApprox(start, 0.1F)) reject_checkpoint(path);
  return step;
}

}  // namespace clarica::detail::net
