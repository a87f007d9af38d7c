#pragma once

#include <sndfile.h>

#include <cstdint>
#include <optional>
#include <string>

namespace clarica::cli {

/// The header of a WAV stream of `bytes` of samples, or of unknown length. libsndfile writes WAV
/// only where it can seek back. The encoding must be one of whole bytes.
std::string wav_stream_header(const SF_INFO& info, std::optional<std::uint64_t> bytes);

/// The most bytes of samples that the 32-bit sizes of WAV and AIFF allow, with room for tags.
inline constexpr std::uint64_t max_wav_bytes = 0xFFF0'0000U;

}  // namespace clarica::cli
