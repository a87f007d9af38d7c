// Writes small valid models to the current folder, whole and as bare sections, to start the fuzzer.

#include <clarica/model/file.hpp>

int main() {
  using Kind = clarica::LearnedBasis::Kind;
  clarica::LearnedBasis skewed = clarica::kit::identity_basis(Kind::dense, 16000, 2, 1);
  skewed.demixing(0, 1) = 0.5F;
  const clarica::LearnedBasis blocks = clarica::kit::identity_basis(Kind::subband, 8000, 2, 3);

  for (const auto& [name, model] :
       {std::pair("dense", clarica::Model(skewed)),
        std::pair("subband", clarica::Model(blocks, {.weights = {0.5F, -2}}))}) {
    clarica::save_model(model, name);
    const std::vector<std::uint8_t> bytes = clarica::model_to_bytes(model);
    clarica::detail::write_file(std::string(name) + "-sections",
                                clarica::detail::read_envelope(bytes));
  }
  return 0;
}
