#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

// Numbers and users' names as text that stays text, in any locale.

namespace clarica::detail {

/// A number with a fixed count of decimals, and no sign if it rounds to zero.
inline std::string fixed(double value, int decimals) {
  std::array<char, 400> digits{};
  const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                      value, std::chars_format::fixed, decimals)
                                            .ptr);
  return text[0] == '-' && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1)
                                                                              : text;
}

/// A number with no more digits than it needs, up to `precision`.
inline std::string brief(double value, int precision = 12) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0,
                                       std::chars_format::general, precision)
                             .ptr};
}

/// "1 file", "2 files".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// The length of the UTF-8 character that text starts with, or 0 (RFC 3629, section 4).
inline std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  const int code = lead * 256 + byte(1);
  bool valid = lead >= 0xC2 && code < 0xF490 && (code < 0xE000 || code >= 0xE0A0) &&
               (code < 0xEDA0 || code >= 0xEE00) && (code < 0xF000 || code >= 0xF090);
  for (std::size_t i = 1; i < length; ++i) valid = valid && byte(i) >= 0x80 && byte(i) < 0xC0;
  return valid ? length : 0;
}

/// Valid UTF-8 with no control characters, which could steer a terminal or break a table's row.
inline std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    const bool control = length == 1 && (text[0] < ' ' || text[0] == 0x7F);
    result += control ? "?" : text.substr(0, length);
    if (length == 0) result += "\xEF\xBF\xBD";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

/// The same, with a backslash before each of some characters.
inline std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : printable(text)) {
    // NOLINTNEXTLINE(readability-container-contains): that is C++23.
    result.append(special.find(c) != std::string_view::npos ? 1 : 0, '\\') += c;
  }
  return result;
}

/// A field of text (RFC 4180). The apostrophe keeps a spreadsheet from running it as a formula.
inline std::string csv_text(const std::string& text) {
  const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
  std::string field = text.find_first_of("=+-@\t\r\n") == first ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace clarica::detail
