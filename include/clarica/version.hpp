#pragma once

#include <string_view>

namespace clarica {

/// The library's release, as major.minor.patch. The build reads it from this line.
inline constexpr std::string_view library_version = "0.2.0";

}  // namespace clarica
