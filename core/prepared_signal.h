// Makes the transform of any signal one that every engine can do: of real samples, with zeros beyond them.
// Another edge rule becomes padding. A complex signal becomes its parts in turn, and the masks take two
// samples for each tap, so that every second column of the result is the complex signal's.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/edge_rule.h"
#include "core/mask_bank.h"
#include "core/reduction.h"

namespace wavebench {

enum class Detrend { none, mean, linear };

std::string_view to_string(Detrend detrend);
/// Throws InputError, listing the names, for any other text.
Detrend parse_detrend(std::string_view text);

/// What is done to each channel before the masks meet it.
struct Preparation {
  Detrend detrend = Detrend::none;
  EdgeRule edges = EdgeRule::zeros;
  bool conjugate = false;  ///< Of a complex signal: it swaps negative frequencies with positive ones.
};

/// Equally long channels, end to end. A complex one has its real parts, and then its imaginary ones.
struct Channels {
  std::vector<double> values;
  std::int64_t length;
  bool is_complex = false;
};

/// How the samples that an engine gets stand for those of the signal.
struct SampleLayout {
  std::int64_t samples;      ///< Of a channel, after oversampling.
  std::int64_t stride = 1;   ///< The engine's samples for each of those: 2 if they are complex.
  std::int64_t padding = 0;  ///< The engine's samples at each end that get no column. A multiple of its hop.

  /// What the engine needs in place of these.
  MaskBank engine_bank(const MaskBank& bank) const;
  Reduction engine_reduction(const Reduction& reduction) const;
};

struct PreparedSignal {
  std::vector<double> samples;  ///< The padded channels, end to end.
  SampleLayout layout;
  std::vector<double> trends;  ///< The peak of what was subtracted from each channel.
};

/// Detrends, pads and then oversamples. Throws InputError if a channel, or the power of its coefficients,
/// is too large or too small for the precision.
PreparedSignal prepare_signal(Channels signal, const Preparation& how, std::int64_t oversample,
                              const MaskBank& bank, const Reduction& reduction, Precision precision);

/// If a channel's mean or its linear trend is larger than the rest of it, and would meet zeros at the ends.
std::optional<std::string> step_note(std::span<const double> values, std::int64_t length,
                                     const Preparation& how);

}  // namespace wavebench
