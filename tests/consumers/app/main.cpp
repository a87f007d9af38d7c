// A user's program of two translation units, which must share one copy of the model.

#include <clarica/clarica.hpp>
#include <iostream>

#include "denoise.hpp"

int main() {
  std::vector<float> hiss(32000);
  for (float& sample : hiss) sample = std::rand() % 2 == 0 ? 1.0F : -1.0F;
  const std::vector<float> quiet = denoise(hiss);
  const float power = std::inner_product(quiet.begin(), quiet.end(), quiet.begin(), 0.0F) / 32000;
  const bool shared =
      model_there() == &clarica::built_in_model() && bytes_there() == clarica_subband_model;
  std::cout << "power " << power << " of the input's; "
            << (shared ? "one model\n" : "two models\n");
  return quiet.size() == hiss.size() && power < 0.25F && shared ? 0 : 1;
}
