// A prior of your own, under each of the built-in estimators.

#include <clarica/clarica.hpp>

#include "clip.hpp"
#include "student_t.hpp"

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
