#pragma once

// The umbrella headers read no further below C++20, so that this is the only error.

#if defined(__cplusplus) && (__cplusplus > 201703L || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L))
#define CLARICA_HAS_CXX20
#else
#error \
    "clarica's C++ headers need C++20. From C or an earlier C++, use <clarica/clarica.h> and link libclarica."
#endif
