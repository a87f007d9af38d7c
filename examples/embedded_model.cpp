// Uses the model that train_model.cpp made during the build, with no file to find at run time.

#include <clarica/clarica.hpp>

#include "clip.hpp"
#include "my_voice.hpp"

int main() {
  const Clip clip = Clip::load();
  const clarica::Model model = clarica::model_from_bytes(my_voice);
  clarica::LightEnhancer enhancer(model, {.sample_rate = clip.sample_rate});
  return clip.report("Embedded model", enhancer.enhance(clip.noisy)) ? 0 : 1;
}
