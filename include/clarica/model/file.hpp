#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <ios>
#include <string>
#include <system_error>

#include "clarica/core/partial_file.hpp"
#include "clarica/model/format.hpp"

namespace clarica {
namespace detail {

[[noreturn]] inline void reject_file(const std::string& action, const std::filesystem::path& path,
                                     std::error_code cause) {
  reject_model(ModelError::Cause::io,
               "cannot " + action + " " + path.string() + ": " + cause.message());
}

/// Reads a file, but no more than `limit` bytes of it.
inline Bytes read_file(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  Bytes bytes;
  constexpr std::size_t step = 1U << 16U;
  while (file && bytes.size() < limit) {
    const std::size_t held = bytes.size();
    bytes.resize(held + step);
    file.read(reinterpret_cast<char*>(bytes.data() + held), step);
    bytes.resize(held + static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) reject_file("read", path, last_error());
  return bytes;
}

/// Writes beside the target and renames, so that a failure leaves any old file whole.
inline void write_file(const std::filesystem::path& path, ByteView bytes) {
  PartialFile file(path);
  const bool written = file.stream() != nullptr &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.stream()) == bytes.size();
  const std::error_code cause = written ? file.commit(true) : last_error();
  if (cause) reject_file("write", path, cause);
}

}  // namespace detail

/// Reads a model file.
/// \throws ModelError, which says whether it is missing, truncated, corrupt or something else.
inline Model load_model(const std::filesystem::path& path) {
  return model_from_bytes(detail::read_file(path, max_model_size + 1));
}

/// Writes a model file, whole or not at all. It replaces a file of that name.
/// \throws ModelError if it cannot.
inline void save_model(const Model& model, const std::filesystem::path& path) {
  detail::write_file(path, model_to_bytes(model));
}

}  // namespace clarica
