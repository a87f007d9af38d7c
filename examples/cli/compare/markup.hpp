#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "text.hpp"

namespace clarica::cli {

/// Text that stays text in HTML or SVG, between tags or in a quoted attribute.
inline std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (!std::string_view("&<>\"'").contains(c)) {
      result += c;
    } else {
      result.append("&#").append(std::to_string(int{c})).append(";");
    }
  }
  return result;
}

using Attributes = std::initializer_list<std::pair<std::string_view, std::string>>;

/// An opening tag. The attributes' values are escaped.
inline std::string open_tag(std::string_view tag, Attributes attributes) {
  std::string result("<");
  result += tag;
  for (const auto& [name, value] : attributes) {
    result.append(" ").append(name).append("=\"").append(escaped(value)).append("\"");
  }
  return result + '>';
}

/// An element around some markup.
inline std::string element(std::string_view tag, Attributes attributes, std::string_view markup) {
  return open_tag(tag, attributes).append(markup).append("</").append(tag).append(">\n");
}

/// An element around some text.
inline std::string text_element(std::string_view tag, std::string_view text,
                                Attributes attributes = {}) {
  return element(tag, attributes, escaped(text));
}

}  // namespace clarica::cli
