#pragma once

/// What the built-in policies are made of, for policies of your own.
namespace clarica::kit {}

/// Names that may change in any release.
namespace clarica::detail {
using namespace kit;
}  // namespace clarica::detail
