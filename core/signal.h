#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/precision.h"

namespace wavebench {

/// Fills `signal` with seeded standard normal noise. The f32 signal is the f64 one, rounded.
template <Real T>
void fill_noise(std::span<T> signal, std::uint64_t seed);

template <Real T>
std::vector<T> noise(std::int64_t samples, std::uint64_t seed) {
  std::vector<T> signal(static_cast<std::size_t>(samples));
  fill_noise<T>(signal, seed);
  return signal;
}

/// Throws InputError unless so many samples can be oversampled by `factor`.
void check_oversample(std::int64_t samples, std::int64_t factor);

/// `signal` with factor - 1 zeros after each sample.
std::vector<double> oversample(std::span<const double> signal, std::int64_t factor);

/// The largest size of a sample. Throws InputError if the signal is empty, if a sample is not finite or
/// overflows T, or if even the largest underflows f32.
template <Real T>
double checked_peak(std::span<const double> signal);

/// `signal` rounded to T. Throws InputError as checked_peak does.
template <Real T>
std::vector<T> checked_signal(std::span<const double> signal);

}  // namespace wavebench
