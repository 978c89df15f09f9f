#pragma once

#include <optional>

namespace wavebench {

/// The values of the darkest and the brightest colour.
struct ColourRange {
  double low;
  double high;

  friend bool operator==(const ColourRange&, const ColourRange&) = default;
};

/// How a scalogram is drawn.
struct PictureOptions {
  bool decibels = false;               ///< Whether colour follows 20 log10 of the magnitude.
  std::optional<ColourRange> range{};  ///< In that unit. Unset: fitted to the picture.
  bool periods = false;                ///< Whether the vertical axis shows periods, and not frequencies.

  friend bool operator==(const PictureOptions&, const PictureOptions&) = default;
};

}  // namespace wavebench
