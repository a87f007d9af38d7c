#include "files/chunks.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "files/source.hpp"

namespace clarica::cli {
namespace {

/// How a family writes a chunk's header.
struct Dialect {
  std::size_t id_bytes = 4;
  std::size_t size_bytes = 4;
  bool big_endian = false;
  std::int64_t alignment = 2;

  [[nodiscard]] std::size_t header() const { return id_bytes + size_bytes; }

  [[nodiscard]] std::uint64_t number(std::string bytes) const {
    if (!big_endian) std::ranges::reverse(bytes);
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }

  [[nodiscard]] std::string bytes(std::uint64_t value, std::size_t count) const {
    std::string text;
    for (; text.size() < count; value >>= 8U) text += static_cast<char>(value & 0xFFU);
    if (big_endian) std::ranges::reverse(text);
    return text;
  }
};

std::optional<Chunk> chunk_at(InputFile& file, const Dialect& dialect, std::int64_t offset) {
  const std::string header = file.peek(offset, dialect.header());
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  if (header.size() < dialect.header() ||
      !std::all_of(header.begin(), header.begin() + 4, is_printable)) {
    return std::nullopt;
  }
  const std::uint64_t size = dialect.number(header.substr(dialect.id_bytes));
  // Wave64 counts the header too.
  const std::uint64_t own =
      dialect.id_bytes > 4 ? std::min<std::uint64_t>(size, dialect.header()) : 0;
  return Chunk{header.substr(0, 4), offset + std::ssize(header), size - own};
}

/// Whether a size is one of those that writers put in a header when they cannot know it.
bool is_placeholder(std::uint64_t bytes) {
  // sox and arecord write about 2^31, and ffmpeg 2^32 - 1, or 2^63 - 1 where it has the room.
  return (bytes >= 0x7F00'0000U && bytes <= 0x8000'0000U) ||
         (bytes >= 0xFFFF'0000U && bytes <= 0x1'0000'0000U) || bytes >= std::uint64_t{1} << 60U;
}

bool lies_inside(const Chunk& chunk, const InputFile& file) {
  return std::cmp_less_equal(chunk.size, file.size() - chunk.start);
}

std::int64_t after(const Chunk& chunk, const Dialect& dialect) {
  const auto end =
      chunk.start + static_cast<std::int64_t>(std::min(chunk.size, std::uint64_t{1} << 60U));
  return end + (dialect.alignment - end % dialect.alignment) % dialect.alignment;
}

/// Lists the chunks that follow the samples, and returns whether more samples follow instead.
bool read_tail(InputFile& file, const Dialect& dialect, Chunks& chunks) {
  std::int64_t offset = after(chunks.samples, dialect);
  // Some writers forget to pad an odd size.
  if (chunks.samples.size % 2 == 1 && file.peek(offset - 1, 4) == "LIST") --offset;
  const std::int64_t first = offset;
  for (auto chunk = chunk_at(file, dialect, offset); chunk;
       chunk = chunk_at(file, dialect, offset)) {
    if (std::set<std::string>{"RIFF", "RF64", "FORM", "riff", "caff", "data"}.contains(chunk->id)) {
      throw Joined(file.name());
    }
    if (!lies_inside(*chunk, file)) break;
    chunks.others.push_back(*chunk);
    offset = after(*chunk, dialect);
  }
  const std::string rest = file.peek(offset, 4097);
  const bool is_tag = rest.starts_with("TAG") || rest.starts_with("ID3") ||
                      rest.starts_with("APET") || rest.starts_with("LIST") ||
                      rest.starts_with("id3 ");
  const bool is_padding =
      rest.size() < 8 || (rest.size() <= 4096 && rest.find_first_not_of('\0') == std::string::npos);
  return offset == first && !is_tag && !is_padding;
}

}  // namespace

Chunks read_chunks(InputFile& file) {
  using enum Chunks::Family;
  const std::string magic = file.peek(0, 4);
  const std::string form = file.peek(8, 4);
  Chunks chunks;
  Dialect dialect{.big_endian = magic == "FORM" || magic == "RIFX"};
  if (form == "WAVE") chunks.family = wav;
  if (magic == "FORM" && form.starts_with("AIF")) chunks.family = aiff;
  if (magic == "riff") {
    chunks.family = w64;
    dialect = {.id_bytes = 16, .size_bytes = 8, .alignment = 8};
  }
  if (magic == "caff") {
    chunks.family = caf;
    dialect = {.size_bytes = 8, .big_endian = true, .alignment = 1};
  }
  if (chunks.family == none) return chunks;

  const auto offset =
      static_cast<std::int64_t>(chunks.family == caf ? 8 : dialect.header() + dialect.id_bytes);
  for (auto chunk = chunk_at(file, dialect, offset); chunk && chunks.samples.id.empty();) {
    (chunk->id == "data" || chunk->id == "SSND" ? chunks.samples : chunks.others.emplace_back()) =
        *chunk;
    if (chunks.samples.id.empty()) chunk = chunk_at(file, dialect, after(*chunk, dialect));
  }
  if (chunks.samples.id.empty()) return chunks;
  if (!chunks.others.empty() && chunks.others[0].id == "ds64") {
    chunks.samples.size = dialect.number(file.peek(chunks.others[0].start + 8, 8));
  }
  if (file.is_stream()) {
    chunks.open_ended = chunks.samples.size == 0 || is_placeholder(chunks.samples.size);
  } else if (lies_inside(chunks.samples, file)) {
    chunks.open_ended = read_tail(file, dialect, chunks);
  } else {
    chunks.open_ended = is_placeholder(chunks.samples.size);
  }
  return chunks;
}

void append_chunks(InputFile& from, const Chunks& chunks, OutputFile& to) {
  static const std::set<std::string> about_samples{"fmt ", "fact", "ds64", "JUNK", "junk",
                                                   "PAD ", "FLLR", "PEAK", "levl", "MD5 ",
                                                   "COMM", "FVER", "CHAN", "wave"};
  const Dialect dialect{.big_endian = chunks.family == Chunks::Family::aiff};
  const int file = to.descriptor().number();
  std::int64_t size = lseek(file, 0, SEEK_END);
  const auto append = [&](const std::string& bytes) {
    to.write(bytes);
    size += std::ssize(bytes);
  };
  for (const Chunk& chunk : chunks.others) {
    if (about_samples.contains(chunk.id)) continue;
    append(std::string(size % 2, '\0') + chunk.id + dialect.bytes(chunk.size, 4));
    constexpr std::uint64_t step = 1U << 16U;
    for (std::uint64_t done = 0; done < chunk.size; done += step) {
      append(from.peek(chunk.start + static_cast<std::int64_t>(done),
                       std::min(step, chunk.size - done)));
    }
  }
  append(std::string(size % 2, '\0'));
  std::string magic(4, '\0');
  const bool wide = pread(file, magic.data(), 4, 0) == 4 && magic == "RF64";
  lseek(file, wide ? 20 : 4, SEEK_SET);
  to.write(dialect.bytes(size - 8, wide ? 8 : 4));
}

std::string mono_wav(std::span<const float> samples, int sample_rate, float gain) {
  const Dialect little;
  std::string wav = "RIFF    WAVEfmt ";
  for (const auto& [value, bytes] : {std::pair{16, 4},
                                     {1, 2},
                                     {1, 2},
                                     {sample_rate, 4},
                                     {2 * sample_rate, 4},
                                     {2, 2},
                                     {16, 2}}) {
    wav += little.bytes(value, bytes);
  }
  state_wav_size(wav += "data    ", 2 * samples.size());
  for (const float x : samples) wav += little.bytes(std::lround(32767 * gain * x), 2);
  return wav;
}

void state_wav_size(std::string& header, std::uint64_t bytes) {
  if (bytes > max_wav_bytes) return;
  header.replace(4, 4, Dialect{}.bytes(header.size() - 8 + bytes, 4));
  header.replace(header.size() - 4, 4, Dialect{}.bytes(bytes, 4));
}

}  // namespace clarica::cli
