// libclarica: the engine behind a C interface.

#include <clarica/clarica.h>

#include <algorithm>
#include <array>
#include <clarica/version.hpp>
#include <cstdint>
#include <cstdio>
#include <new>
#include <stdexcept>

#include "engine/engine.hpp"

struct clarica_enhancer {  // NOLINT(readability-identifier-naming)
  std::unique_ptr<clarica::engine::Engine> engine;
  std::size_t channels;
};

namespace {

thread_local std::array<char, 512> last_message{};

clarica_status failure(clarica_status status, const char* message) noexcept {
  static_cast<void>(std::snprintf(last_message.data(), last_message.size(), "%s", message));
  return status;
}

clarica_status invalid(const char* message) noexcept {
  return failure(CLARICA_INVALID_ARGUMENT, message);
}

template <class Work>
clarica_status guarded(Work work) noexcept {
  try {
    work();
    return CLARICA_OK;
  } catch (const clarica::ModelError& error) {
    return failure(CLARICA_BAD_MODEL, error.what());
  } catch (const std::invalid_argument& error) {
    return invalid(error.what());
  } catch (const std::bad_alloc&) {
    return failure(CLARICA_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(CLARICA_INTERNAL_ERROR, error.what());
  }
}

constexpr const char* null_enhancer = "the enhancer is null";

/// Checks the buffers, and calls `work(in, out)` with them as spans.
template <class T, class Work>
clarica_status with_buffers(const clarica_enhancer* enhancer, const T* in, T* out,
                            std::size_t count, Work work) noexcept {
  if (enhancer == nullptr) return invalid(null_enhancer);
  if (count > 0 && (in == nullptr || out == nullptr)) return invalid("a buffer is null");
  if (count > PTRDIFF_MAX / sizeof(T) / enhancer->channels) {
    return invalid("the count is larger than any buffer");
  }
  const std::size_t size = count * enhancer->channels;
  return guarded([&] { work(std::span(in, size), std::span(out, size)); });
}

template <class T>
clarica_status process(clarica_enhancer* enhancer, const T* in, T* out,
                       std::size_t count) noexcept {
  return with_buffers(enhancer, in, out, count,
                      [=](auto from, auto to) { enhancer->engine->process(from, to); });
}

clarica::engine::Choice choice_of(const clarica_options& options) {
  using clarica::kit::refuse;
  if (std::ranges::any_of(options.reserved, [](std::uint64_t word) { return word != 0; })) {
    refuse("the options are from a later release, or did not start from clarica_default_options");
  }
  if (options.preset == nullptr) refuse("the preset is null");
  clarica::engine::Choice choice{.preset = options.preset};
  if (options.model_path != nullptr) {
    if (options.model_data != nullptr) refuse("give either model_path or model_data");
    if (*options.model_path == '\0') refuse("model_path is empty");
    choice.model_file = options.model_path;
  }
  if (options.model_data != nullptr) {
    choice.model_bytes = {static_cast<const std::uint8_t*>(options.model_data), options.model_size};
  } else if (options.model_size > 0) {
    refuse("model_data is null, and model_size is not 0");
  }
  return choice;
}

}  // namespace

clarica_options clarica_default_options() {
  const clarica::Options defaults;
  clarica_options options{};
  options.channels = defaults.channels;
  options.link_channels = defaults.link_channels ? 1 : 0;
  options.block_size = defaults.block_size;
  options.max_attenuation_db = CLARICA_PRESET_ATTENUATION;
  options.preset = "default";
  return options;
}

clarica_status clarica_create(const clarica_options* options, clarica_enhancer** enhancer) {
  if (enhancer == nullptr) return invalid("the place for the enhancer is null");
  *enhancer = nullptr;
  if (options == nullptr) return invalid("the options are null");
  return guarded([=] {
    clarica::Options stream{.sample_rate = options->sample_rate,
                            .channels = options->channels,
                            .link_channels = options->link_channels != 0,
                            .block_size = options->block_size};
    if (options->max_attenuation_db != CLARICA_PRESET_ATTENUATION) {
      stream.max_attenuation_db = options->max_attenuation_db;
    }
    *enhancer =
        new clarica_enhancer{clarica::engine::make_factory(choice_of(*options))->make(stream, {}),
                             static_cast<std::size_t>(options->channels)};
  });
}

void clarica_destroy(clarica_enhancer* enhancer) { delete enhancer; }

clarica_status clarica_process(clarica_enhancer* enhancer, const float* in, float* out,
                               size_t count) {
  return process(enhancer, in, out, count);
}

clarica_status clarica_process_int16(clarica_enhancer* enhancer, const int16_t* in, int16_t* out,
                                     size_t count) {
  return process(enhancer, in, out, count);
}

clarica_status clarica_enhance(clarica_enhancer* enhancer, const float* in, float* out,
                               size_t count) {
  return with_buffers(enhancer, in, out, count, [=](auto from, auto to) {
    std::ranges::copy(enhancer->engine->enhance(from), to.begin());
  });
}

clarica_status clarica_reset(clarica_enhancer* enhancer) {
  if (enhancer == nullptr) return invalid(null_enhancer);
  (*enhancer->engine).reset();
  return CLARICA_OK;
}

clarica_status clarica_set_max_attenuation(clarica_enhancer* enhancer, float decibels) {
  if (enhancer == nullptr) return invalid(null_enhancer);
  if (!clarica::kit::is_finite(decibels) || decibels < 0 ||
      decibels > clarica::unlimited_attenuation_db) {
    return invalid("the maximum attenuation must be from 0 to 120 dB");
  }
  enhancer->engine->set_max_attenuation_db(decibels);
  return CLARICA_OK;
}

float clarica_max_attenuation(const clarica_enhancer* enhancer) {
  return enhancer != nullptr ? enhancer->engine->max_attenuation_db() : 0;
}

size_t clarica_latency(const clarica_enhancer* enhancer) {
  return enhancer != nullptr ? enhancer->engine->latency() : 0;
}

float clarica_voice_probability(const clarica_enhancer* enhancer) {
  return enhancer != nullptr ? enhancer->engine->voice_probability() : 0;
}

const char* clarica_last_error() { return last_message.data(); }

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal
const char* clarica_version() { return clarica::library_version.data(); }

const char* clarica_instruction_set() {
  constexpr std::array names{"baseline", "avx2", "avx512"};
  return names[static_cast<std::size_t>(clarica::engine::instruction_set())];
}
