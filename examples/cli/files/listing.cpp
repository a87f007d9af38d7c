#include "files/listing.hpp"

#include <unistd.h>

#include <algorithm>
#include <string>

#include "files/formats.hpp"
#include "files/partial_files.hpp"
#include "files/rare_formats.hpp"

namespace clarica::cli {
namespace {

bool is_audio(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  std::error_code ignored;
  // macOS leaves "._name.wav" beside "name.wav".
  if (entry.is_other(ignored) || is_partial_file(path) ||
      path.filename().string().starts_with("._")) {
    return false;
  }
  const AVOutputFormat* const named = format_for_extension(path);
  // A format for pictures too may have no sound.
  if (named != nullptr &&
      (named->video_codec == AV_CODEC_ID_NONE || named->video_codec == AV_CODEC_ID_PNG))
    return true;
  if (access(path.c_str(), R_OK) != 0) return named != nullptr || entry.is_regular_file(ignored);
  try {
    return open_source(path) != nullptr;
  } catch (const NoAudio&) {
    return false;
  } catch (const UnknownFormat&) {
    // Telephone audio often has no header, and only its extension shows what it is.
    if (av::is_among(extension_of(path).c_str(), "ul,al,ulaw,alaw,vox,sln")) return true;
    // TypeScript has the extension of an MPEG transport stream.
    return named != nullptr && extension_of(path) != "ts";
  } catch (const FileError&) {
    return named != nullptr || (entry.file_size(ignored) > 0 && !is_rare_input(path));
  }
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
