#pragma once

#include <functional>

#include "files/output_file.hpp"
#include "files/sink.hpp"
#include "recipe.hpp"

namespace clarica::cli {

/// What to read, and what to make of it.
struct FileJob {
  fs::path input;
  fs::path output;
  fs::path plot{};     ///< Empty for none.
  fs::path removed{};  ///< For what was taken out; empty for none.
  OutputSettings settings{};
};

/// Hears how many seconds are done, and what share that is; negative if the length is unknown.
using FileProgress = std::function<void(double seconds, double fraction)>;

/// Streams one input to an aligned output of equal length, in constant memory.
/// \throws FileError, and then leaves no output.
void denoise_file(const FileJob& job, const EngineFactory& engines, const OutputRules& rules,
                  const FileProgress& progress);

}  // namespace clarica::cli
