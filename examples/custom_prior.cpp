// A prior of your own, under each of the built-in estimators.

#include <clarica/clarica.hpp>

#include "clip.hpp"

/// Student's t: p(s) is proportional to (1 + s^2 / ((n - 2) sigma^2))^(-(n + 1) / 2).
struct StudentT {
  static constexpr float n = 5;  // Degrees of freedom. Fewer give heavier tails.

  static clarica::Lanes penalty(const clarica::Lanes& m, const clarica::Scale& scale) {
    return (n + 1) / 2 * (1 + (m / scale.deviation).square() / (n - 2)).log();
  }

  static clarica::Lanes variance(const clarica::Lanes& m, const clarica::Scale& scale) {
    return ((n - 2) * scale.deviation.square() + m.square()) / (n + 1);
  }
};

template <class Estimator>
bool student_t_improves(const Clip& clip, std::string_view name) {
  clarica::Enhancer<StudentT, Estimator> enhancer({.sample_rate = clip.sample_rate});
  return clip.report(name, enhancer.enhance(clip.noisy));
}

int main() {
  const Clip clip = Clip::load();
  const bool improved =
      student_t_improves<clarica::ApproximateMap>(clip, "Approximate MAP") &&
      student_t_improves<clarica::MlShrinkage>(clip, "ML shrinkage") &&
      student_t_improves<clarica::IterativeThresholding>(clip, "Iterative thresholding");
  return improved ? 0 : 1;
}
