#pragma once

#include <vector>

std::vector<float> denoise(const std::vector<float>& noisy);

/// Where denoise.cpp finds the built-in model, and the bytes that it is read from.
const void* model_there();
const void* bytes_there();
