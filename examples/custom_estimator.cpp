// An estimator of your own, under each of the built-in priors.

#include <clarica/clarica.hpp>

#include "clip.hpp"
#include "posterior_mean.hpp"

int main() {
  const Clip clip = Clip::load();
  clarica::Enhancer<clarica::Ggm, PosteriorMean> ggm({.sample_rate = clip.sample_rate});
  clarica::Enhancer<clarica::Laplacian, PosteriorMean> laplacian({.sample_rate = clip.sample_rate});
  const bool improved = clip.report("Generalised Gaussian", ggm.enhance(clip.noisy)) &&
                        clip.report("Laplacian", laplacian.enhance(clip.noisy));
  return improved ? 0 : 1;
}
