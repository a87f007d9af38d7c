#pragma once

#include <cstdint>

// Chooses among the copies of a function that cmake/variants.cmake compiled.

namespace clarica::engine {

enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

/// The widest that was built, and that this processor and its system support.
inline InstructionSet instruction_set() {
#if defined(CLARICA_HAS_AVX2) || defined(CLARICA_HAS_AVX512)
  __builtin_cpu_init();  // This may run before the program's constructors.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return InstructionSet::baseline;
#endif
#ifdef CLARICA_HAS_AVX512
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    return InstructionSet::avx512;
  }
#endif
#ifdef CLARICA_HAS_AVX2
  return InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

template <class Function>
Function* best_of(Function* baseline, Function* avx2, Function* avx512) {
  const InstructionSet set = instruction_set();
  if (set == InstructionSet::avx512) return avx512;
  return set == InstructionSet::avx2 ? avx2 : baseline;
}

}  // namespace clarica::engine

#ifdef CLARICA_HAS_AVX2
#define CLARICA_AVX2(name) variant_avx2::name
#else
#define CLARICA_AVX2(name) variant_baseline::name
#endif
#ifdef CLARICA_HAS_AVX512
#define CLARICA_AVX512(name) variant_avx512::name
#else
#define CLARICA_AVX512(name) variant_baseline::name
#endif

/// Declares a function in the namespace of each variant.
#define CLARICA_DECLARE_VARIANTS(...) \
  namespace variant_baseline {        \
  __VA_ARGS__;                        \
  }                                   \
  namespace variant_avx2 {            \
  __VA_ARGS__;                        \
  }                                   \
  namespace variant_avx512 {          \
  __VA_ARGS__;                        \
  }

/// The copy of that function to call.
#define CLARICA_BEST_VARIANT(name) \
  clarica::engine::best_of(variant_baseline::name, CLARICA_AVX2(name), CLARICA_AVX512(name))
