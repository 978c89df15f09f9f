// An engine that is right but for one planted fault.
#pragma once

#include <cmath>

#include "core/registry.h"

namespace wavebench {

/// `value` with only so many significant bits.
template <Real T>
T rounded_to(int bits, T value) {
  int exponent = 0;
  const T fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
}

enum class Fault {
  none,
  dropped_last_tap,
  one_sample_shift,
  unflipped_mask,
  conjugated_mask,
  even_mask_off_centre,
  one_unwritten_element,
  one_nan,
  all_zeros,
  f32_arithmetic,
  half_precision,
  works_only_once,
  keeps_first_signal,
  adds_to_output,
  ignores_range_start,
  ignores_row_stride,
  writes_past_row,
  writes_before_output,
  reads_past_signal,
  needs_alignment,
  leaks_between_rows,
  wrong_on_three_threads,
};

EngineInfo faulty_engine(Fault fault);

/// How an engine cuts a row into tiles, and what it gets wrong in each. The defaults are sound.
struct Tiling {
  std::int64_t size = 256;
  bool is_overlap_save = false;   ///< `size` includes the halo, so a longer mask leaves fewer outputs.
  bool counts_from_zero = false;  ///< If not, from the start of the range.
  std::int64_t short_left = 0;    ///< The samples that the halo lacks.
  std::int64_t short_right = 0;
  double stand_in = 0;          ///< What is read in their place.
  SampleRange unwritten{0, 0};  ///< Counted from the start of a tile.
  std::int64_t least_taps = 1;  ///< Shorter masks are filtered rightly.
};

EngineInfo tiled_engine(const Tiling& tiling);

}  // namespace wavebench
