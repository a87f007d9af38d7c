#include <clarica/model/generated/clarica_studio_model.hpp>

#include "engine/engine.hpp"

std::span<const std::uint8_t> clarica::engine::studio_model_bytes() { return clarica_studio_model; }
