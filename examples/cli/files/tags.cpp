#include "files/tags.hpp"

#include <cstdint>
#include <vector>

namespace clarica::cli {
namespace {

void copy_record(SNDFILE* from, SNDFILE* to, int get, int set, std::size_t bytes) {
  std::vector<std::uint64_t> record(bytes / sizeof(std::uint64_t) + 1);  // For its alignment.
  const auto size = static_cast<int>(bytes);
  if (sf_command(from, get, record.data(), size) == SF_TRUE) {
    sf_command(to, set, record.data(), size);
  }
}

}  // namespace

void copy_tags(SNDFILE* from, SNDFILE* to, int channels) {
  for (int kind = SF_STR_FIRST; kind <= SF_STR_LAST; ++kind) {
    if (const char* const text = sf_get_string(from, kind)) sf_set_string(to, kind, text);
  }
  constexpr std::size_t coding_history = 8192;
  copy_record(from, to, SFC_GET_BROADCAST_INFO, SFC_SET_BROADCAST_INFO,
              sizeof(SF_BROADCAST_INFO) + coding_history);
  std::uint32_t cues = 0;
  sf_command(from, SFC_GET_CUE_COUNT, &cues, sizeof cues);
  if (cues > 0) {
    copy_record(from, to, SFC_GET_CUE, SFC_SET_CUE, sizeof cues + cues * sizeof(SF_CUE_POINT));
  }
  copy_record(from, to, SFC_GET_INSTRUMENT, SFC_SET_INSTRUMENT, sizeof(SF_INSTRUMENT));
  copy_record(from, to, SFC_GET_CHANNEL_MAP_INFO, SFC_SET_CHANNEL_MAP_INFO, channels * sizeof(int));
}

}  // namespace clarica::cli
