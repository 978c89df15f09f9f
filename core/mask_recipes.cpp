#include "core/mask_recipes.h"

#include <cmath>
#include <numeric>
#include <string>

#include "core/error.h"
#include "core/mask_taps.h"
#include "core/pywt_table.h"
#include "core/text.h"

namespace wavebench {
namespace {

constexpr int min_table_bits = 2;
constexpr int max_table_bits = 24;

void require(bool condition, const char* message) {
  if (!condition) throw InputError(message);
}

void check_options(const MaskSpec& spec) {
  require(!spec.scales.empty(), "no scales were given: give at least one, such as --scales 1:128");
  if (spec.recipe == Recipe::table && spec.wavelet.formula().family != WaveletFamily::morl) {
    throw InputError("table masks exist only for morl, not for " + quote(spec.wavelet.name()) +
                     ": use --masks exact or --masks pywt");
  }
  require(spec.norm == Norm::none || spec.recipe != Recipe::pywt,
          "--norm does not apply to pywt masks, which carry their own: use --masks exact or --masks table");
  require(!spec.extent || spec.recipe == Recipe::exact, "--extent applies only to --masks exact");
  require(spec.jitter == 0 || spec.recipe == Recipe::exact, "--jitter applies only to --masks exact");
  require(!spec.table_bits || spec.recipe == Recipe::pywt, "--table-bits applies only to --masks pywt");
  require(!spec.table_precision || spec.recipe == Recipe::pywt,
          "--table-precision applies only to --masks pywt");
  require(!spec.extent || (std::isfinite(*spec.extent) && *spec.extent > 0),
          "--extent must be a finite number above zero");
  require(std::isfinite(spec.jitter) && spec.jitter >= 0, "--jitter must be a finite number, zero or more");
  require(std::isfinite(spec.dither) && spec.dither >= 0, "--dither must be a finite number, zero or more");
  require(!spec.table_bits || (*spec.table_bits >= min_table_bits && *spec.table_bits <= max_table_bits),
          "--table-bits must be from 2 to 24");
}

PywtGrid grid_of(const MaskSpec& spec) {
  return {spec.wavelet.bound(), spec.table_bits.value_or(default_table_bits)};
}

PywtSampling sampling_of(const MaskSpec& spec, const Scale& scale) {
  return grid_of(spec).sampling(scale.value(), spec.table_precision.value_or(Precision::f64));
}

std::int64_t mask_length(const MaskSpec& spec, const Scale& scale) {
  check_scale(scale);
  const double extent = spec.recipe == Recipe::exact ? spec.extent.value_or(spec.wavelet.default_extent())
                                                     : spec.wavelet.bound();
  const double reach = std::floor(extent * scale.numerator / scale.denominator);
  if (!(2 * reach + 1 <= max_recipe_mask_taps)) {
    throw InputError("scale " + to_string(scale) + " is too large: its mask would have " +
                     format_number(2 * reach + 1) + " taps, and the limit is " +
                     std::to_string(max_recipe_mask_taps));
  }
  if (spec.recipe == Recipe::table && scale.value() != std::floor(scale.value())) {
    throw InputError("table masks need whole scales, not " + to_string(scale) + ": use --masks exact");
  }
  if (spec.recipe != Recipe::pywt) return 2 * static_cast<std::int64_t>(reach) + 1;

  const std::int64_t samples = sampling_of(spec, scale).samples(grid_of(spec).size());
  if (samples < 2) {
    throw InputError("scale " + to_string(scale) + " is too small for pywt masks: use " +
                     format_number(0.5 / extent) + " or more, or --masks exact");
  }
  return samples + 1;
}

std::int64_t total_of(const std::vector<std::int64_t>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
}

/// psi(-t) from psi(t), which saves half of the exponentials and sines. It is the conjugate, negated for an
/// odd derivative.
ComplexValue mirrored(const WaveletFormula& wavelet, ComplexValue value) {
  const bool is_derivative = wavelet.family == WaveletFamily::gaus || wavelet.family == WaveletFamily::cgau;
  return is_derivative && wavelet.order % 2 == 1 ? ComplexValue{-value.re, value.im}
                                                 : ComplexValue{value.re, -value.im};
}

/// The bank whose taps, before norm and dither, are raw_tap(scale, length, mask, k), asked for in order.
template <class RawTap>
MaskBank assemble(const MaskSpec& spec, const std::vector<std::int64_t>& lengths, const RawTap& raw_tap) {
  const bool is_complex = spec.wavelet.is_complex();
  std::vector<double> values;
  values.reserve(static_cast<std::size_t>(total_of(lengths)) * (is_complex ? 2 : 1));
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const auto mask = static_cast<std::int64_t>(i);
    const Scale& scale = spec.scales[i];
    const double factor = norm_factor(spec.norm, scale);
    for (std::int64_t k = 0; k < lengths[i]; ++k) {
      const ComplexValue tap =
          finished_tap(raw_tap(scale, lengths[i], mask, k), factor, spec.dither, spec.seed, mask, k);
      values.push_back(tap.re);
      if (is_complex) values.push_back(tap.im);
    }
  }
  return {std::move(values), lengths, is_complex};
}

}  // namespace

std::string_view to_string(Recipe recipe) {
  if (recipe == Recipe::table) return "table";
  return recipe == Recipe::exact ? "exact" : "pywt";
}

std::string_view to_string(Norm norm) {
  if (norm == Norm::none) return "none";
  return norm == Norm::sqrt ? "sqrt" : "scale";
}

Recipe parse_recipe(std::string_view text) {
  for (const Recipe recipe : {Recipe::table, Recipe::exact, Recipe::pywt}) {
    if (text == to_string(recipe)) return recipe;
  }
  throw InputError("unknown mask recipe " + quote(text) + ": use table, exact or pywt");
}

Norm parse_norm(std::string_view text) {
  for (const Norm norm : {Norm::none, Norm::sqrt, Norm::scale}) {
    if (text == to_string(norm)) return norm;
  }
  throw InputError("unknown norm " + quote(text) + ": use none, sqrt or scale");
}

const std::array<float, morlet_table_size>& morlet_table() {
  static const auto table = [] {
    std::array<float, morlet_table_size> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double t = -8 + 16 * static_cast<double>(i) / (morlet_table_size - 1);
      values[i] = static_cast<float>(psi({.family = WaveletFamily::morl}, t).re);
    }
    return values;
  }();
  return table;
}

double norm_factor(Norm norm, const Scale& scale) {
  if (norm == Norm::none) return 1;
  return 1 / (norm == Norm::sqrt ? std::sqrt(scale.value()) : scale.value());
}

void check_bank_taps(std::int64_t taps) {
  if (taps <= max_recipe_bank_taps) return;
  throw InputError("these scales need " + std::to_string(taps) + " taps, and the limit is " +
                   std::to_string(max_recipe_bank_taps) + ": use fewer or smaller scales");
}

std::vector<std::int64_t> mask_lengths(const MaskSpec& spec) {
  check_options(spec);
  std::vector<std::int64_t> lengths;
  lengths.reserve(spec.scales.size());
  for (const Scale& scale : spec.scales) lengths.push_back(mask_length(spec, scale));
  check_bank_taps(total_of(lengths));
  return lengths;
}

MaskBank make_bank(const MaskSpec& spec) {
  using Index = std::int64_t;
  const auto lengths = mask_lengths(spec);
  if (spec.recipe == Recipe::table) {
    const float* table = morlet_table().data();
    return assemble(spec, lengths, [&](const Scale& scale, Index, Index, Index k) {
      return ComplexValue{table[table_index(static_cast<Index>(scale.value()), k)], 0};
    });
  }
  if (spec.recipe == Recipe::exact) {
    const WaveletFormula wavelet = spec.wavelet.formula();
    std::vector<ComplexValue> first_half;
    return assemble(spec, lengths, [&](const Scale& scale, Index length, Index mask, Index k) {
      if (k == 0) first_half.clear();
      if (k > length / 2 && spec.jitter == 0) return mirrored(wavelet, first_half[length - 1 - k]);
      return first_half.emplace_back(exact_tap(wavelet, scale, length, spec.jitter, spec.seed, mask, k));
    });
  }
  const auto table = pywt_table(spec.wavelet, spec.table_bits.value_or(default_table_bits),
                                spec.table_precision.value_or(Precision::f64));
  std::vector<double> values;
  return assemble(spec, lengths, [&](const Scale& scale, Index length, Index, Index k) {
    if (k == 0) {
      values.resize(static_cast<std::size_t>(2 * length));
      pywt_taps(table, sampling_of(spec, scale), 2, values);
    }
    return ComplexValue{values[2 * k], values[2 * k + 1]};
  });
}

MaskBank random_bank(const std::vector<std::int64_t>& lengths, bool is_complex, std::uint64_t seed) {
  std::vector<double> values;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const CounterRandom random(seed, RandomStream::taps, static_cast<std::int64_t>(i));
    for (std::int64_t k = 0; k < lengths[i] * (is_complex ? 2 : 1); ++k) values.push_back(random.normal(k));
  }
  return {std::move(values), lengths, is_complex};
}

}  // namespace wavebench
