#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "clarica/core/error.hpp"

namespace clarica {

/// A model that cannot be read, written or used.
class ModelError : public std::runtime_error {
 public:
  /// What went wrong; `what()` gives the details.
  enum class Cause : std::uint8_t {
    io,             ///< The file could not be read or written.
    not_a_model,    ///< The bytes are of some other kind.
    newer_version,  ///< A later release wrote it.
    truncated,      ///< It ends early.
    corrupt,        ///< A checksum fails, or the contents contradict each other.
    too_large,      ///< It is past a stated limit.
    mismatched      ///< It is sound, but does not fit this enhancer or sample rate.
  };

  /// An error with its cause and message.
  ModelError(Cause cause, const std::string& message)
      : std::runtime_error(message), cause_(cause) {}

  /// What went wrong.
  [[nodiscard]] Cause cause() const noexcept { return cause_; }

 private:
  Cause cause_;
};

namespace kit {

/// Refuses a model, with ModelError.
[[noreturn]] inline void reject_model(ModelError::Cause cause, const std::string& message) {
  detail::fail(ModelError(cause, message));
}

}  // namespace kit
}  // namespace clarica
