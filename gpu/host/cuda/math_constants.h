// The commonest of CUDA's constants.
#pragma once

#include <limits>
#include <numbers>

#define CUDART_PI (std::numbers::pi)
#define CUDART_PI_F (std::numbers::pi_v<float>)
#define CUDART_PIO2 (std::numbers::pi / 2)
#define CUDART_PIO2_F (std::numbers::pi_v<float> / 2)
#define CUDART_SQRT_TWO (std::numbers::sqrt2)
#define CUDART_SQRT_TWO_F (std::numbers::sqrt2_v<float>)
#define CUDART_SQRT_HALF (std::numbers::sqrt2 / 2)
#define CUDART_SQRT_HALF_F (std::numbers::sqrt2_v<float> / 2)
#define CUDART_INF (std::numeric_limits<double>::infinity())
#define CUDART_INF_F (std::numeric_limits<float>::infinity())
#define CUDART_NAN (std::numeric_limits<double>::quiet_NaN())
#define CUDART_NAN_F (std::numeric_limits<float>::quiet_NaN())
