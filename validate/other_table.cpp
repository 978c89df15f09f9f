#include "validate/other_table.h"

#include <optional>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "validate/output_check.h"
#include "validate/verdict_notes.h"

namespace wavebench {
namespace {

constexpr int old_table_bits = 10;
// pywt.cwt convolves with the wavelet's integral and then takes differences, which cancels more digits at
// larger scales. So its rows may be off by this many eps for each tap.
constexpr double pywt_eps_per_tap = 4;
// A table that takes away less of the error is not its cause.
constexpr double least_table_gain = 8;
// With this tolerance any finite output passes, so no time goes into its diagnosis.
constexpr double any_error = 1e30;

/// How the output compares with those masks. Nothing if a scale is too small for their table.
std::optional<CheckResult> check_with_table(StoredOutput output, const MaskSpec& spec) {
  try {
    const MaskBank bank = make_bank(spec);
    output.bank = output.bank.is_complex() ? as_complex(bank) : bank;
  } catch (const InputError&) {
    return std::nullopt;
  }
  output.tolerance = any_error;
  CheckResult check = check_output(output);
  check.error_ratio *= any_error;
  return check;
}

std::string table_flags(const MaskSpec& given, const MaskSpec& other) {
  std::vector<std::string> parts;
  if (other.table_bits != given.table_bits.value_or(default_table_bits)) {
    parts.push_back("--table-bits " + std::to_string(*other.table_bits) + ", as in PyWavelets " +
                    (other.table_bits == old_table_bits ? "before 1.9" : "since 1.9"));
  }
  if (other.table_precision != given.table_precision.value_or(Precision::f64)) {
    parts.emplace_back(other.table_precision == Precision::f32
                           ? "--table-precision f32, as PyWavelets rounds its grid to f32 for float32 data, "
                             "which picks other taps"
                           : "--table-precision f64, as in PyWavelets for float64 data");
  }
  return join(parts, ", and ");
}

}  // namespace

std::string other_table(const StoredOutput& output, const MaskSpec& spec, const CheckResult& failure) {
  if (spec.recipe != Recipe::pywt) return "";
  const double rounding =
      pywt_eps_per_tap * epsilon(output.precision) * static_cast<double>(output.bank.max_length());
  double least_error = failure.rel_l2;
  std::string cause;
  MaskSpec other = spec;
  for (const int bits :
       std::set{spec.table_bits.value_or(default_table_bits), old_table_bits, default_table_bits}) {
    for (const Precision precision : {Precision::f64, Precision::f32}) {
      other.table_bits = bits;
      other.table_precision = precision;
      const std::string flags = table_flags(spec, other);
      const std::optional<CheckResult> check = flags.empty() ? std::nullopt : check_with_table(output, other);
      if (!check || !(check->rel_l2 * least_table_gain < least_error)) continue;
      const bool passes = check->error_ratio <= output.tolerance;
      if (!passes && check->rel_l2 > rounding && !is_of_rounding_size(*check, output.precision)) continue;
      least_error = check->rel_l2;
      cause = (passes ? "every row is right for " : "but for its rounding, the output is right for ") + flags;
    }
  }
  return cause;
}

}  // namespace wavebench
