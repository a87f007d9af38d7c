// Feeds the model parser arbitrary bytes. It must refuse them with ModelError, or give a model that
// survives being written and read again.

#include <clarica/model/format.hpp>
#include <cstdlib>
#include <optional>

namespace {

void parse_or_refuse(std::span<const std::uint8_t> bytes) {
  std::optional<clarica::Model> model;
  try {
    model = clarica::model_from_bytes(bytes);
  } catch (const clarica::ModelError&) {
    return;
  }
  const std::vector<std::uint8_t> written = clarica::model_to_bytes(*model);
  if (clarica::model_to_bytes(clarica::model_from_bytes(written)) != written) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  parse_or_refuse({data, size});
  // Mutations all but never meet the checksums, so the bytes also go in as a file's sections.
  parse_or_refuse(clarica::detail::write_envelope({data, size}));
  return 0;
}
