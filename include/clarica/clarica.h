#ifndef CLARICA_CLARICA_H
#define CLARICA_CLARICA_H

/* clarica from C99 and any language that can call C. Link libclarica: the CMake target clarica::c,
 * or `pkg-config clarica-c`.
 *
 * An enhancer serves one stream, on one thread at a time. Only clarica_create, clarica_destroy and
 * clarica_enhance allocate; the rest are safe on a real-time thread. */

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a call went. After a failure, clarica_last_error has the details. */
typedef enum clarica_status {
  CLARICA_OK = 0,               /**< It worked. */
  CLARICA_INVALID_ARGUMENT = 1, /**< An argument is null, unknown or out of range. */
  CLARICA_BAD_MODEL = 2,        /**< The model cannot be read, or does not fit. */
  CLARICA_OUT_OF_MEMORY = 3,    /**< An allocation failed. */
  CLARICA_INTERNAL_ERROR = 4    /**< Anything else. */
} clarica_status;

/** As the maximum attenuation: use the preset's own. */
#define CLARICA_PRESET_ATTENUATION (-1000.0F)

/** What to make. Start from clarica_default_options. Nothing here need outlive clarica_create. */
typedef struct clarica_options {
  int32_t sample_rate;   /**< From 8,000 to 192,000 Hz. It has no default. */
  int32_t channels;      /**< From 1, the default, to 64. They are interleaved. */
  int32_t link_channels; /**< Unless 0, a voice keeps its place between channels. */
  /** A promise that every count is a multiple of this, which lowers the latency. The default is 1.
   */
  int32_t block_size;
  float max_attenuation_db; /**< The most that anything is turned down, from 0 to 120. */
  const char* preset;       /**< "default", "studio", "light", "hong2004" or "kong2004". */
  const char* model_path;   /**< A model file, in place of the built-in model; or null. */
  const void* model_data;   /**< Or the bytes of one; or null. */
  size_t model_size;        /**< How many bytes those are. */
  /** Zeros. Later options take their room from here, so the size of this struct never changes. */
  uint64_t reserved[16];
} clarica_options;

/** One enhancer. */
typedef struct clarica_enhancer clarica_enhancer;

/** The defaults. Set at least the sample rate. */
clarica_options clarica_default_options(void);

/** Makes an enhancer. On failure, `*enhancer` is null. */
clarica_status clarica_create(const clarica_options* options, clarica_enhancer** enhancer);

/** Frees an enhancer. Null is ignored. */
void clarica_destroy(clarica_enhancer* enhancer);

/** Enhances the next `count` samples of each channel, at any level, delayed by clarica_latency.
 * `out` may be `in`. */
clarica_status clarica_process(clarica_enhancer* enhancer, const float* in, float* out,
                               size_t count);

/** The same for 16-bit samples. The output saturates. */
clarica_status clarica_process_int16(clarica_enhancer* enhancer, const int16_t* in, int16_t* out,
                                     size_t count);

/** Enhances a whole signal from a fresh state, with no delay, and resets. `out` may be `in`. */
clarica_status clarica_enhance(clarica_enhancer* enhancer, const float* in, float* out,
                               size_t count);

/** Forgets the stream. */
clarica_status clarica_reset(clarica_enhancer* enhancer);

/** Sets the most that anything is turned down, from 0 to 120 dB. The change glides over 20 ms. */
clarica_status clarica_set_max_attenuation(clarica_enhancer* enhancer, float decibels);

/** The maximum attenuation in use, in decibels; 0 for null. */
float clarica_max_attenuation(const clarica_enhancer* enhancer);

/** The delay of clarica_process, in samples for each channel; 0 for null. */
size_t clarica_latency(const clarica_enhancer* enhancer);

/** How likely it is, from 0 to 1, that the samples last returned hold a voice; 0 for null. */
float clarica_voice_probability(const clarica_enhancer* enhancer);

/** The cause of this thread's last failure, until its next one. Never null. */
const char* clarica_last_error(void);

/** The library's release, as "major.minor.patch". */
const char* clarica_version(void);

/** What was chosen for this processor: "baseline", "avx2" or "avx512". */
const char* clarica_instruction_set(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
