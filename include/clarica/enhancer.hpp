#pragma once

#include "clarica/core/standard.hpp"
#ifdef CLARICA_HAS_CXX20

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clarica/basis_training.hpp"
#include "clarica/defaults.hpp"
#include "clarica/options.hpp"
#include "clarica/stream/aligner.hpp"
#include "clarica/stream/pipeline.hpp"

namespace clarica {

/// Removes noise from speech, as a stream or a whole signal, with one policy for each role.
///
/// Buffers hold `float`, `double` or `std::int16_t` at any scale, with channels interleaved. The
/// members marked noexcept are safe on a real-time thread: they never allocate or lock. One
/// enhancer serves one stream, on one thread at a time.
template <PriorPolicy Prior = DefaultPrior, EstimatorPolicy<Prior> Estimator = DefaultEstimator,
          TrainerPolicy Trainer = DefaultTrainer, ScalesPolicy Scales = DefaultScales,
          NoisePolicy Noise = DefaultNoise, BasisPolicy Basis = DefaultBasis>
class Enhancer {
 public:
  /// The settings of the policies, such as `{.estimator = {.tolerance = 1e-5F}}`.
  using Settings = PolicySettings<Prior, Estimator, Scales, Noise>;

  /// An enhancer with the built-in model.
  /// \throws std::invalid_argument if an option is out of range.
  /// \throws ModelError if the built-in model does not serve this sample rate.
  explicit Enhancer(const Options& options, Settings settings = {})
      : Enhancer(Basis::default_model(detail::checked_rate(options.sample_rate)), options,
                 std::move(settings)) {
    has_own_model_ = false;
  }

  /// An enhancer with a model of your own.
  /// \throws std::invalid_argument if an option is out of range.
  /// \throws ModelError if the model does not fit the policies or the sample rate.
  Enhancer(Model model, const Options& options, Settings settings = {})
      : model_(std::move(model)),
        options_(detail::checked(options)),
        settings_(std::move(settings)),
        pipeline_(model_, options_, settings_),
        framer_(pipeline_.layout(), pipeline_.span(), pipeline_.look_ahead(), options.channels),
        mix_(dry_share(max_attenuation_db()), options.sample_rate / 50) {
    framer_.set_grain(promised_grain());
  }

  /// Enhances the next block, of any length, delayed by `latency()`. `out` may be `in`.
  ///
  /// Returns the number of samples written from the input: all that fit in both buffers, in whole
  /// sets of channels. Any rest of `out` is set to zero.
  std::size_t process(std::span<const float> in, std::span<float> out) noexcept {
    return process_interleaved(in, out);
  }

  /// As for `float`, which is also the precision of the result.
  std::size_t process(std::span<const double> in, std::span<double> out) noexcept {
    return process_interleaved(in, out);
  }

  /// As for `float`. The output saturates.
  std::size_t process(std::span<const std::int16_t> in, std::span<std::int16_t> out) noexcept {
    return process_interleaved(in, out);
  }

  /// As `process`, with a buffer for each channel: `in` and `out` are ranges of spans or vectors.
  /// Returns the number of samples written to each, or 0 if a range has the wrong length.
  template <class In, class Out>
  std::size_t process_planar(const In& in, Out&& out) noexcept {
    const bool matched = std::size(in) == channels() && std::size(out) == channels();
    std::size_t count = matched ? std::size(in[0]) : 0;
    for (const auto& channel : in) count = std::min(count, std::size(channel));
    for (const auto& channel : out) count = std::min(count, std::size(channel));
    stream([&](Index c) { return std::data(in[c]); }, [&](Index c) { return std::data(out[c]); }, 1,
           static_cast<Index>(count));
    for (auto&& channel : out) std::ranges::fill(std::span(channel).subspan(count), 0);
    return count;
  }

  /// Ends the stream: returns its last `latency()` samples for each channel, and resets. On a
  /// real-time thread, process that many zeros instead.
  template <Sample T = float>
  std::vector<T> flush() {
    std::vector<T> tail(latency() * channels());
    process_interleaved<T>(tail, tail);
    reset();
    return tail;
  }

  /// Forgets the stream. The model and the attenuation stay.
  void reset() noexcept {
    pipeline_.reset();
    framer_.reset();
    framer_.set_grain(promised_grain());
    voice_probability_ = 0;
    mix_.advance(mix_.remaining());
    position_ = 0;
  }

  /// The exact delay of `process`, in samples for each channel.
  [[nodiscard]] std::size_t latency() const noexcept {
    return static_cast<std::size_t>(framer_.delay());
  }

  /// How likely it is, from 0 to 1, that there is a voice in the samples that `process` last
  /// returned: the mean over their time, in whichever channel it is highest.
  [[nodiscard]] float voice_probability() const noexcept { return voice_probability_; }

  /// Enhances a whole signal from a fresh state, into one of the same length with no delay.
  /// A basis that learns from its input is fitted first, unless the enhancer was made with a model.
  /// \throws std::invalid_argument unless the length is a multiple of the number of channels.
  std::vector<float> enhance(std::span<const float> noisy) { return enhance_whole(noisy); }

  /// As for `float`.
  std::vector<double> enhance(std::span<const double> noisy) { return enhance_whole(noisy); }

  /// As for `float`.
  std::vector<std::int16_t> enhance(std::span<const std::int16_t> noisy) {
    return enhance_whole(noisy);
  }

  /// Sets the most that anything is turned down, clamped to 0 to 120 dB; at 0 the input comes back
  /// unchanged. The change glides over 20 ms. NaN is ignored.
  void set_max_attenuation_db(float decibels) noexcept {
    if (detail::is_nan(decibels)) return;
    options_.max_attenuation_db = std::clamp(decibels, 0.0F, unlimited_attenuation_db);
    mix_.glide_to(dry_share(max_attenuation_db()));
  }

  /// The maximum attenuation in use.
  [[nodiscard]] float max_attenuation_db() const noexcept {
    if constexpr (requires { Scales::default_attenuation_db; }) {
      return options_.max_attenuation_db.value_or(Scales::default_attenuation_db);
    } else {
      return options_.max_attenuation_db.value_or(unlimited_attenuation_db);
    }
  }

  /// How many channels the stream has.
  [[nodiscard]] std::size_t channels() const noexcept {
    return static_cast<std::size_t>(options_.channels);
  }

  /// The model in use.
  [[nodiscard]] const Model& model() const noexcept { return model_; }

  /// `train_basis` with this enhancer's basis and trainer.
  static TrainingResult train(std::span<const std::span<const float>> recordings,
                              const TrainingOptions& options, const Trainer& trainer = {}) {
    return train_basis<Basis>(recordings, options, trainer);
  }

  /// As above, from vectors.
  static TrainingResult train(std::span<const std::vector<float>> recordings,
                              const TrainingOptions& options, const Trainer& trainer = {}) {
    return train_basis<Basis>(recordings, options, trainer);
  }

  /// As above, from one recording.
  static TrainingResult train(std::span<const float> speech, const TrainingOptions& options,
                              const Trainer& trainer = {}) {
    return train_basis<Basis>(speech, options, trainer);
  }

  /// Learns the model from a bounded sample of the noisy signal itself, and resets. A signal too
  /// short or too quiet to learn from gives the untrained model, and a report of no iterations.
  TrainingReport fit(std::span<const float> noisy)
    requires(Basis::training.from_input)
  {
    return fit_samples(noisy);
  }

 private:
  static float dry_share(float decibels) { return std::pow(10.0F, -decibels / 20); }

  [[nodiscard]] Index promised_grain() const {
    return std::gcd(Index{std::max(options_.block_size, 1)}, pipeline_.layout().hop);
  }

  /// `in(channel)` and `out(channel)` point to samples that are `stride` apart.
  template <class In, class Out>
  void stream(In in, Out out, Index stride, Index count) {
    const Index hop = pipeline_.layout().hop;
    const Index span_length = pipeline_.span() * hop;
    if (count % framer_.grain() != 0) framer_.set_grain(1);
    float voice = 0;
    for (Index done = 0; done < count;) {
      const Index step = std::min(count - done, span_length - position_);
      for (Index c = 0; c < options_.channels; ++c) {
        framer_.write(c, position_, in(c) + done * stride, stride, step);
      }
      const Index first = position_ / hop;
      const Index end = (position_ + step) / hop;
      if (end > first) pipeline_.run(framer_, first, end);
      for (Index c = 0; c < options_.channels; ++c) {
        framer_.read(c, position_, mix_, out(c) + done * stride, stride, step);
      }
      voice += framer_.voice(position_, step);
      mix_.advance(step);
      done += step;
      position_ += step;
      if (position_ == span_length) {
        framer_.advance();
        position_ = 0;
      }
    }
    if (count > 0) voice_probability_ = std::min(voice / static_cast<float>(count), 1.0F);
  }

  template <Sample T>
  std::size_t process_interleaved(std::span<const T> in, std::span<T> out) {
    const std::size_t count = std::min(in.size(), out.size()) / channels();
    stream([&](Index c) { return in.data() + c; }, [&](Index c) { return out.data() + c; },
           options_.channels, static_cast<Index>(count));
    std::ranges::fill(out.subspan(count * channels()), T{});
    return count * channels();
  }

  template <Sample T>
  std::vector<T> enhance_whole(std::span<const T> noisy) {
    if (noisy.size() % channels() != 0) {
      kit::refuse("the signal's length must be a multiple of its " + std::to_string(channels()) +
                  " channels, not " + std::to_string(noisy.size()));
    }
    if constexpr (Basis::training.from_input) {
      if (!has_own_model_) fit_samples(noisy);
    }
    reset();
    framer_.set_grain(1);
    std::vector<T> clean;
    clean.reserve(noisy.size());
    std::vector<T> block(std::min(noisy.size(), 4096 * channels()));
    detail::Aligner<T> aligner(latency() * channels());
    const auto process = [&](std::span<T> samples) { process_interleaved<T>(samples, samples); };
    const auto keep = [&](std::span<const T> samples) {
      clean.insert(clean.end(), samples.begin(), samples.end());
    };
    for (; !noisy.empty(); noisy = noisy.subspan(block.size())) {
      block.assign(noisy.begin(), noisy.begin() + std::min(std::ssize(noisy), std::ssize(block)));
      keep(aligner.next(block, process));
    }
    keep(aligner.finish(process));
    reset();
    return clean;
  }

  template <Sample T>
  TrainingReport fit_samples(std::span<const T> noisy) {
    // Overlapping frames tell little more, so past Kong's 500 they only cover the signal once.
    const Index frames_apart = std::ssize(noisy) / pipeline_.layout().size;
    const TrainingOptions options{
        .sample_rate = options_.sample_rate,
        .max_frames = static_cast<int>(std::clamp<Index>(frames_apart, 500, 8000)),
        .noisy = true};
    const auto excerpts = detail::excerpts(noisy, channels(), pipeline_.layout());
    const std::vector<std::span<const float>> views(excerpts.begin(), excerpts.end());
    const detail::TrainingFrames frames(views, pipeline_.layout(), options.max_frames,
                                        options.seed);
    TrainingResult result = frames.problem().empty()
                                ? detail::train_model<Basis>(Trainer{}, frames, options)
                                : TrainingResult{Basis::default_model(options.sample_rate), {}};
    pipeline_ = decltype(pipeline_)(result.model, options_, settings_);
    model_ = std::move(result.model);
    reset();
    return result.report;
  }

  Model model_;
  Options options_;
  Settings settings_;
  detail::Pipeline<Prior, Estimator, Scales, Noise, Basis> pipeline_;
  detail::Framer framer_;
  detail::DryMix mix_;
  Index position_ = 0;  // In the span.
  float voice_probability_ = 0;
  bool has_own_model_ = true;
};

}  // namespace clarica

#endif
