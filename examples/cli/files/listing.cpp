#include "files/listing.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "files/formats.hpp"
#include "files/partial_files.hpp"

namespace clarica::cli {
namespace {

bool is_audio(const fs::directory_entry& entry) {
  // libsndfile cannot read these. To skip them would hide that recordings were left out.
  static const std::set<std::string> unreadable{"aac", "ac3", "amr", "ape", "m4a", "wma", "wv"};
  const fs::path& path = entry.path();
  std::error_code ignored;
  // macOS leaves "._name.wav" beside "name.wav".
  if (entry.is_other(ignored) || is_partial_file(path) ||
      path.filename().string().starts_with("._")) {
    return false;
  }
  if (format_for_extension(path) || unreadable.contains(extension_of(path))) return true;
  SF_INFO info{};
  const std::scoped_lock lock(sound_opening_mutex());
  return Sound(sf_open(path.c_str(), SFM_READ, &info)) != nullptr;
}

/// `barred` holds the folders that lead here, so that a loop of links ends.
void descend(const fs::path& folder, std::vector<fs::path> barred, std::vector<fs::path>& files) {
  std::error_code error;
  const auto is_this = [&](const fs::path& other) { return fs::equivalent(folder, other, error); };
  if (std::ranges::any_of(barred, is_this)) return;
  barred.push_back(folder);
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      descend(entry->path(), barred, files);
    } else if (is_audio(*entry)) {
      files.push_back(entry->path());
    }
  }
  if (error) files.push_back(folder);
}

}  // namespace

std::vector<fs::path> list_audio_files(const fs::path& path, const fs::path& excluded) {
  std::error_code ignored;
  if (is_standard_stream(path) || !fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files;
  descend(path, {excluded}, files);
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> require_audio_files(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    const std::vector<fs::path> found = list_audio_files(path);
    if (found.empty()) throw FileError(path, "holds no audio files");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace clarica::cli
