#include "validate/fault_catalogue.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <optional>
#include <sstream>

#include "core/text.h"
#include "validate/row_list.h"

namespace wavebench {
namespace {

using std::to_string;
using Rows = std::span<const ExplainedRow>;
using RowText = std::function<std::string(const ExplainedRow&)>;

/// Taps with one mistake in them.
KnownFault tap_fault(const std::string& mistake, const std::function<void(Samples&)>& change,
                     int signal_bits = 0) {
  const auto model = [=](const MaskBank& mask, std::int64_t) {
    Samples taps = to_samples(mask.values(), mask.components());
    change(taps);
    std::vector<double> real(taps.size());
    std::ranges::transform(taps, real.begin(), [](auto tap) { return tap.real(); });
    return RowModel{.mask = mask.is_complex() ? MaskBank::from_complex({taps}) : MaskBank::from_real({real}),
                    .signal_bits = signal_bits};
  };
  return {model, {mistake}};
}

void reverse(Samples& taps) { std::ranges::reverse(taps); }

void conjugate(Samples& taps) {
  for (auto& tap : taps) tap = std::conj(tap);
}

/// No mistake, then each way of facing the wrong way.
std::vector<KnownFault> orientations(bool is_complex) {
  std::vector<KnownFault> faults{
      {[](const MaskBank& mask, std::int64_t) { return RowModel{mask}; }},
      {[](const MaskBank& mask, std::int64_t) { return RowModel{.mask = mask, .backwards = true}; },
       {"reversed in time"}}};
  if (is_complex) faults.push_back(tap_fault("conjugated", conjugate));
  faults.push_back(tap_fault("reversed (the mask is not flipped, as in a correlation)", reverse));
  if (is_complex) {
    faults.push_back(tap_fault("reversed and conjugated (a complex correlation)", [](Samples& taps) {
      reverse(taps);
      conjugate(taps);
    }));
  }
  return faults;
}

KnownFault with_edge_rule(KnownFault fault, EdgeRule rule) {
  if (rule == EdgeRule::zeros) return fault;
  const char* const extensions[] = {"", "wraps round, as in a circular convolution (numpy.pad's 'wrap')",
                                    "is mirrored, with its end samples repeated (numpy.pad's 'symmetric')",
                                    "is mirrored about its end samples (numpy.pad's 'reflect')",
                                    "keeps its end values (numpy.pad's 'edge')"};
  fault.mistakes.push_back(std::string("wrong at the edges, where the signal should be zero but ") +
                           extensions[static_cast<int>(rule)]);
  fault.model = [rule, plain = fault.model](const MaskBank& mask, std::int64_t index) {
    RowModel model = plain(mask, index);
    model.edge = rule;
    return model;
  };
  return fault;
}

void add_narrow_inputs(std::vector<KnownFault>& faults, Precision precision) {
  for (const auto& format : formats_below(precision)) {
    const auto narrow = [bits = format.bits](Samples& taps) {
      for (auto& tap : taps) tap = {round_to_bits(tap.real(), bits), round_to_bits(tap.imag(), bits)};
    };
    const auto mistake = [&](const std::string& what) {
      return "of lower precision (" + what + " rounded to " + format.name + ")";
    };
    faults.push_back(tap_fault(mistake("the taps were"), narrow));
    faults.push_back(tap_fault(
        mistake("the signal was"), [](Samples&) {}, format.bits));
    faults.push_back(tap_fault(mistake("the signal and the taps were"), narrow, format.bits));
  }
}

std::string describe_shift(Rows rows) {
  const RowText text = [](const ExplainedRow& row) {
    const std::int64_t size = std::abs(row.model.shift);
    return to_string(size) + (size == 1 ? " sample " : " samples ") +
           (row.model.shift > 0 ? "late" : "early");
  };
  if (std::ranges::all_of(rows, [&](const auto& row) { return row.model.shift == rows[0].model.shift; }))
    return "shifted " + text(rows[0]);
  if (std::ranges::all_of(rows, [](const auto& row) { return row.model.shift == row.model.mask.centre(0); }))
    return "shifted late by (M-1)/2 samples for M taps (the start of the full convolution, not its middle)";
  return "shifted row by row (" + list_by_row(rows, text) + ")";
}

/// With enough digits to tell it from 1.
std::string gain_text(std::complex<double> gain) {
  constexpr double negligible_angle = 1e-5;
  std::ostringstream text;
  if (std::abs(gain - 1.0) < 1e-4) {
    text.precision(2);
    text << "1 " << (gain.real() < 1 ? "- " : "+ ") << std::abs(gain - 1.0);
  } else if (std::abs(gain.imag()) <= negligible_angle * std::abs(gain)) {
    text << gain.real();
  } else {
    text << std::abs(gain) << " at " << std::arg(gain) * 180 / std::numbers::pi << " degrees";
  }
  return text.str();
}

struct NamedGain {
  std::string name;
  std::function<double(const ExplainedRow&)> value;
};

std::vector<NamedGain> named_gains(const StoredOutput& output) {
  const auto samples = static_cast<double>(output.signal.size());
  std::vector<NamedGain> gains{
      {"the number of samples, as when an inverse FFT lacks its 1/N", [=](const auto&) { return samples; }},
      {"1 over the number of samples", [=](const auto&) { return 1 / samples; }}};
  if (!output.scales.empty()) {
    for (const auto& [name, power] :
         {std::pair{"sqrt(s)", 0.5}, {"1/sqrt(s)", -0.5}, {"s", 1}, {"1/s", -1}}) {
      gains.push_back({std::string(name) + " at scale s", [&output, exponent = power](const auto& row) {
                         return std::pow(output.scales[row.index], exponent);
                       }});
    }
  }
  gains.push_back({"1 over the number of taps",
                   [](const auto& row) { return 1 / static_cast<double>(row.model.mask.length(0)); }});
  gains.push_back(
      {"a power of two that holds the mask, as when an inverse FFT lacks its 1/N", [](const auto& row) {
         const double size = std::exp2(std::round(std::log2(std::abs(row.model.gain))));
         return size >= std::max(16.0, static_cast<double>(row.model.mask.length(0))) ? size : 0;
       }});
  return gains;
}

std::string describe_gain(Rows rows, const StoredOutput& output) {
  // A fitted gain is good to some hundreds of rounding errors.
  const double tolerance = 512 * epsilon(output.precision);
  const auto all_are = [&](const auto& value) {
    return std::ranges::all_of(rows, [&](const ExplainedRow& row) {
      return std::abs(row.model.gain - value(row)) <= tolerance * std::abs(row.model.gain);
    });
  };
  const RowText text = [](const ExplainedRow& row) { return gain_text(row.model.gain); };
  std::string words = all_are([&](const auto&) { return rows[0].model.gain; })
                          ? "scaled by " + text(rows[0])
                          : "scaled row by row (by " + list_by_row(rows, text) + ")";
  for (const NamedGain& gain : named_gains(output)) {
    if (all_are(gain.value)) return words + ", which is " + gain.name;
  }
  return words;
}

}  // namespace

std::vector<NarrowFormat> formats_below(Precision precision) {
  std::vector<NarrowFormat> formats{{8, "bfloat16"}, {11, "f16 or TF32"}};
  if (precision == Precision::f64) formats.push_back({24, "f32"});
  return formats;
}

std::vector<KnownFault> known_faults(const StoredOutput& output) {
  std::vector<KnownFault> faults;
  for (const KnownFault& orientation : orientations(output.bank.is_complex())) {
    for (const EdgeRule rule : edge_rules) {
      const KnownFault fault = with_edge_rule(orientation, rule);
      for (const bool is_shifted : {false, true}) {
        for (const bool is_scaled : {false, true})
          faults.push_back({fault.model, fault.mistakes, is_shifted, is_scaled});
      }
    }
  }
  faults.push_back(tap_fault("missing the first tap", [](Samples& taps) { taps.front() = 0; }));
  faults.push_back(tap_fault("missing the last tap", [](Samples& taps) { taps.back() = 0; }));
  add_narrow_inputs(faults, output.precision);
  return faults;
}

std::string describe(const KnownFault& fault, Rows rows, const StoredOutput& output) {
  std::vector<std::string> parts = fault.mistakes;
  if (fault.is_shifted) parts.push_back(describe_shift(rows));
  if (fault.is_scaled) parts.push_back(describe_gain(rows, output));
  return join(parts, " and ");
}

}  // namespace wavebench
