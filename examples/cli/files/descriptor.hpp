#pragma once

#include <sys/types.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

namespace clarica::cli {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] bool is_regular_file() const;
  [[nodiscard]] off_t size() const;

  /// Fills the buffer, or as much of it as the file has left. Returns that count.
  [[nodiscard]] std::size_t read(std::span<char> buffer) const;

  /// Writes every byte, or returns false and leaves the cause in `errno`.
  [[nodiscard]] bool write(std::string_view bytes) const;

  /// Returns false if the system reports a write that it had put off.
  bool close();

 private:
  int number_;
};

}  // namespace clarica::cli
