// The default enhancer as a LADSPA plug-in, in mono and in stereo.

#include <ladspa.h>

#include <array>
#include <clarica/scales/predicted.hpp>
#include <exception>
#include <memory>
#include <span>
#include <utility>

#include "engine/engine.hpp"

namespace {

/// The controls come first, then an input and an output for each channel, and last the voice
/// probability.
enum Port : std::uint8_t { attenuation_port, latency_port, first_audio_port };
constexpr std::size_t max_ports = first_audio_port + 5;

class Plugin {
 public:
  Plugin(int sample_rate, int channels)
      : enhancer_(clarica::engine::make_factory({})->make(
            {.sample_rate = sample_rate, .channels = channels}, {})),
        channels_(channels) {}

  void connect(unsigned long port, float* data) {
    if (port < ports_.size()) ports_[port] = data;
  }

  void activate() { starting_ = true; }

  void run(unsigned long count) {
    if (ports_[attenuation_port]) enhancer_->set_max_attenuation_db(*ports_[attenuation_port]);
    // Controls are valid only from here. A reset after reading them spares the start a glide.
    if (std::exchange(starting_, false)) (*enhancer_).reset();
    if (ports_[latency_port]) *ports_[latency_port] = static_cast<float>(enhancer_->latency());
    if (count == 0) return;

    std::array<std::span<const float>, 2> in;
    std::array<std::span<float>, 2> out;
    for (std::size_t c = 0; c < channels_; ++c) {
      in[c] = {ports_[first_audio_port + 2 * c], count};
      out[c] = {ports_[first_audio_port + 2 * c + 1], count};
    }
    enhancer_->process_planar(std::span(in).first(channels_), std::span(out).first(channels_));
    if (float* const voice = ports_[first_audio_port + 2 * channels_])
      *voice = enhancer_->voice_probability();
  }

 private:
  std::unique_ptr<clarica::engine::Engine> enhancer_;
  std::size_t channels_;
  std::array<float*, max_ports> ports_{};
  bool starting_ = true;
};

LADSPA_Handle instantiate(const LADSPA_Descriptor* descriptor, unsigned long sample_rate) try {
  if (sample_rate > clarica::max_sample_rate) return nullptr;
  const auto channels = static_cast<int>((descriptor->PortCount - first_audio_port) / 2);
  return new Plugin(static_cast<int>(sample_rate), channels);
} catch (const std::exception&) {
  return nullptr;  // LADSPA has no way to give the cause.
}

/// LADSPA states a default only as a share of the range, so the range follows from the default.
constexpr LADSPA_PortRangeHint attenuation_range() {
  constexpr int bounded = LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE;
  constexpr float limit = clarica::unlimited_attenuation_db;
  constexpr float usual = clarica::PredictedScales::default_attenuation_db;
  if (4 * usual <= limit) return {bounded | LADSPA_HINT_DEFAULT_LOW, 0, 4 * usual};
  if (2 * usual <= limit) return {bounded | LADSPA_HINT_DEFAULT_MIDDLE, 0, 2 * usual};
  return {bounded | LADSPA_HINT_DEFAULT_MAXIMUM, 0, usual};
}

template <std::size_t Count>
LADSPA_Descriptor describe(unsigned long id, const char* label, const char* name,
                           const std::array<const char*, Count>& port_names) {
  static constexpr auto kinds = [] {
    std::array<LADSPA_PortDescriptor, Count> all{LADSPA_PORT_CONTROL | LADSPA_PORT_INPUT};
    all[latency_port] = all.back() = LADSPA_PORT_CONTROL | LADSPA_PORT_OUTPUT;
    for (std::size_t port = first_audio_port; port + 1 < Count; port += 2) {
      all[port] = LADSPA_PORT_AUDIO | LADSPA_PORT_INPUT;
      all[port + 1] = LADSPA_PORT_AUDIO | LADSPA_PORT_OUTPUT;
    }
    return all;
  }();
  // sox demands a value or a default for the controls that are outputs too.
  static constexpr auto ranges = [] {
    std::array<LADSPA_PortRangeHint, Count> all{attenuation_range(),
                                                LADSPA_PortRangeHint{LADSPA_HINT_DEFAULT_0, 0, 0}};
    all.back() = {LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE | LADSPA_HINT_DEFAULT_0, 0,
                  1};
    return all;
  }();
  return {
      .UniqueID = id,
      .Label = label,
      .Properties = LADSPA_PROPERTY_HARD_RT_CAPABLE,
      .Name = name,
      .Maker = "The clarica authors",
      .Copyright = "MIT",
      .PortCount = port_names.size(),
      .PortDescriptors = kinds.data(),
      .PortNames = port_names.data(),
      .PortRangeHints = ranges.data(),
      .ImplementationData = nullptr,
      .instantiate = instantiate,
      .connect_port = [](LADSPA_Handle plugin, unsigned long port,
                         float* data) { static_cast<Plugin*>(plugin)->connect(port, data); },
      .activate = [](LADSPA_Handle plugin) { static_cast<Plugin*>(plugin)->activate(); },
      .run = [](LADSPA_Handle plugin,
                unsigned long count) { static_cast<Plugin*>(plugin)->run(count); },
      .run_adding = nullptr,
      .set_run_adding_gain = nullptr,
      .deactivate = nullptr,
      .cleanup = [](LADSPA_Handle plugin) { delete static_cast<Plugin*>(plugin); },
  };
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): ladspa.h has `Index`
const LADSPA_Descriptor* ladspa_descriptor(unsigned long index) {
  // Hosts find the port that reports the delay by its name, "latency".
  static constexpr std::array mono{"Max attenuation (dB)", "latency", "Input", "Output",
                                   "Voice probability"};
  static constexpr std::array stereo{mono[0],   mono[1],    "Input L", "Output L",
                                     "Input R", "Output R", mono[4]};
  static const std::array descriptors{
      describe(0xC1A101, "clarica_mono", "clarica speech denoiser (mono)", mono),
      describe(0xC1A102, "clarica_stereo", "clarica speech denoiser (stereo)", stereo)};
  return index < descriptors.size() ? &descriptors[index] : nullptr;
}
