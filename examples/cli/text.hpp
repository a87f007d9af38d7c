#pragma once

#include <clarica/evaluation/text.hpp>

namespace clarica::cli {

using detail::brief, detail::counted, detail::fixed, detail::printable;

}  // namespace clarica::cli
