#pragma once

#include "clarica/core/eigen.hpp"

namespace clarica {

/// How many independent values the library computes at once.
inline constexpr Index lane_count = 16;

/// Sixteen independent floats in one to four vector registers, with the arithmetic of one float.
/// A float converts to Lanes, so `1 + x / 2` works. For Eigen's other array functions write
/// `x.array().tanh()`; the result converts back.
///
/// It stands on the packets that Eigen's arrays are made of. As expression templates, the library's
/// formulas took twice as long to compile, and were not safe with `auto`.
class Lanes {
 public:
  /// The same values as an Eigen type.
  using Array = Eigen::Array<float, lane_count, 1>;

  /// Leaves the values unset.
  Lanes() = default;

  /// The same value in every lane.
  Lanes(float value) : Lanes(each([=](Index) { return Eigen::internal::pset1<Packet>(value); })) {}

  /// Evaluates an Eigen expression.
  template <class Derived>
  Lanes(const Eigen::ArrayBase<Derived>& values) : Lanes(load(Array(values).data())) {}

  /// @{
  /// Copies go by packets: GCC's own go through memory in smaller pieces, and stall.
  Lanes(const Lanes& other) noexcept { *this = other; }
  Lanes& operator=(const Lanes& other) noexcept {  // NOLINT(bugprone-unhandled-self-assignment)
    CLARICA_UNROLL
    for (Index i = 0; i < count; ++i) packets_[i] = other.packets_[i];
    return *this;
  }
  ~Lanes() = default;
  /// @}

  /// Reads 16 floats, at any alignment.
  static Lanes load(const float* from) {
    return each([=](Index i) { return Eigen::internal::ploadu<Packet>(from + i * width); });
  }

  /// Writes 16 floats, at any alignment.
  void store(float* to) const {
    CLARICA_UNROLL
    for (Index i = 0; i < count; ++i) Eigen::internal::pstoreu(to + i * width, packets_[i]);
  }

  /// @{
  /// The values.
  [[nodiscard]] Eigen::Map<const Array> array() const { return Eigen::Map<const Array>(data()); }
  [[nodiscard]] const float* data() const { return reinterpret_cast<const float*>(packets_); }
  float* data() { return reinterpret_cast<float*>(packets_); }
  float operator[](Index lane) const { return data()[lane]; }
  float& operator[](Index lane) { return data()[lane]; }
  /// @}

  /// @{
  /// Lane by lane.
  friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return each([&](Index i) { return Eigen::internal::padd(a.packets_[i], b.packets_[i]); });
  }
  friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return each([&](Index i) { return Eigen::internal::psub(a.packets_[i], b.packets_[i]); });
  }
  friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return each([&](Index i) { return Eigen::internal::pmul(a.packets_[i], b.packets_[i]); });
  }
  friend Lanes operator/(const Lanes& a, const Lanes& b) {
    return each([&](Index i) { return Eigen::internal::pdiv(a.packets_[i], b.packets_[i]); });
  }
  Lanes operator-() const {
    return each([&](Index i) { return Eigen::internal::pnegate(packets_[i]); });
  }
  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
  Lanes& operator-=(const Lanes& other) { return *this = *this - other; }
  Lanes& operator*=(const Lanes& other) { return *this = *this * other; }
  Lanes& operator/=(const Lanes& other) { return *this = *this / other; }
  [[nodiscard]] Lanes min(const Lanes& other) const {
    return each([&](Index i) { return Eigen::internal::pmin(packets_[i], other.packets_[i]); });
  }
  [[nodiscard]] Lanes max(const Lanes& other) const {
    return each([&](Index i) { return Eigen::internal::pmax(packets_[i], other.packets_[i]); });
  }
  [[nodiscard]] Lanes abs() const {
    return each([&](Index i) { return Eigen::internal::pabs(packets_[i]); });
  }
  [[nodiscard]] Lanes sqrt() const {
    return each([&](Index i) { return Eigen::internal::psqrt(packets_[i]); });
  }
  [[nodiscard]] Lanes rsqrt() const {
    return each([&](Index i) { return Eigen::internal::prsqrt(packets_[i]); });
  }
  [[nodiscard]] Lanes exp() const {
    return each_in_turn([&](Index i) { return Eigen::internal::pexp(packets_[i]); });
  }
  [[nodiscard]] Lanes log() const {
    return each_in_turn([&](Index i) { return Eigen::internal::plog(packets_[i]); });
  }
  [[nodiscard]] Lanes square() const { return *this * *this; }
  /// @}

  /// a b + c, rounded once where the processor can.
  friend Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
    return each([&](Index i) {
      return Eigen::internal::pmadd(a.packets_[i], b.packets_[i], c.packets_[i]);
    });
  }

  /// `then` in the lanes where this is positive, and `otherwise` in the rest.
  [[nodiscard]] Lanes if_positive(const Lanes& then, const Lanes& otherwise) const {
    return each([&](Index i) {
      const Packet mask =
          Eigen::internal::pcmp_lt(Eigen::internal::pzero(packets_[i]), packets_[i]);
      return Eigen::internal::pselect(mask, then.packets_[i], otherwise.packets_[i]);
    });
  }

  /// The same values, held in registers. GCC would otherwise load them again for each use.
  [[nodiscard]] Lanes pinned() const {
    return each([&](Index i) {
      Packet packet = packets_[i];
#if defined(__GNUC__) && !defined(__clang__) && defined(EIGEN_VECTORIZE_AVX)
      __asm__("" : "+v"(packet));
#endif
      return packet;
    });
  }

  /// The sum across the lanes.
  [[nodiscard]] float sum() const {
    Packet total = packets_[0];
    CLARICA_UNROLL
    for (Index i = 1; i < count; ++i) total = Eigen::internal::padd(total, packets_[i]);
    return Eigen::internal::predux(total);
  }

 private:
  using Packet = Eigen::internal::packet_traits<float>::type;
  static constexpr Index width = Eigen::internal::packet_traits<float>::size;
  static constexpr Index count = lane_count / width;

  template <class Make>
  static Lanes each(Make make) {
    Lanes result;
    CLARICA_UNROLL
    for (Index i = 0; i < count; ++i) result.packets_[i] = make(i);
    return result;
  }

  /// For long functions. Four copies of each would slow the compiler, and gain little.
  template <class Make>
  static Lanes each_in_turn(Make make) {
    if constexpr (count <= 2) return each(make);
    Lanes result;
    for (Index i = 0; i < count; ++i) result.packets_[i] = make(i);
    return result;
  }

  Packet packets_[count];  // NOLINT(modernize-avoid-c-arrays): a template would drop its attributes
};

}  // namespace clarica
