#include "transform/mask_warnings.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "core/pywt_table.h"
#include "core/wavelet_band.h"
#include "core/wording.h"
#include "fft/real_fft.h"

namespace wavebench {
namespace {

// Of the real ridge. The same share decides where a scale aliases.
constexpr double least_false_ridge = 0.1;
constexpr double least_mean_response = 0.01;
// An exact mask's extent has room to spare: a Gaussian that needs this much more is cut at 0.6% of its peak.
constexpr double most_extent_per_bound = 2.5;

/// Three digits, rounded by `round` so that a limit stays on its safe side.
template <class Round>
std::string three_digits(double value, const Round& round) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 2);
  return printed("%g", round(value / unit) * unit);
}

std::string aliasing_warning(const TransformRecord& record, const MaskSpec& spec) {
  const std::size_t count = record.aliased_rows().size();
  if (count == 0) return "";
  const double least = least_clean_scale(spec.wavelet);
  std::string text = std::to_string(count) + " of " + std::to_string(spec.scales.size()) +
                     (count == 1 ? " scales aliases: " : " scales alias: ") + spec.wavelet.name() +
                     " reaches past the Nyquist frequency below scale " +
                     three_digits(least, [](double x) { return std::ceil(x); });
  if (!record.sample_rate) return text;
  const double highest = centre_frequency(spec.wavelet) * record.rate() / least;
  return text + ", that is above " + three_digits(highest, [](double x) { return std::floor(x); }) + " " +
         frequency_unit(record.time_unit);
}

/// A mask's response to a real tone, from 0 to the Nyquist frequency. It keeps its plan for the next mask.
class ResponseMeter {
 public:
  std::vector<double> response(const MaskBank& bank, std::int64_t mask) {
    const auto size =
        static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(2 * bank.length(mask))));
    if (!fft_ || fft_->size() != size) fft_ = std::make_unique<RealFft<double>>(size);
    std::vector<double> powers(fft_->spectrum().size());
    for (int part = 0; part < bank.components(); ++part) {
      std::ranges::fill(fft_->samples(), 0.0);
      for (std::int64_t k = 0; k < bank.length(mask); ++k)
        fft_->samples()[k] = bank.mask(mask)[k * bank.components() + part];
      fft_->forward();
      for (std::size_t bin = 0; bin < powers.size(); ++bin) powers[bin] += std::norm(fft_->spectrum()[bin]);
    }
    return powers;
  }

 private:
  std::unique_ptr<RealFft<double>> fft_;
};

struct FalseRidge {
  double share = 0;  ///< Of the ridge that the same tone makes at its own scale.
  double period = 0;
  double scale = 0;
};

/// The strongest beyond twice the band's upper edge, where the wavelet itself has nothing. A real ridge grows
/// as the square root of its scale, so that of a higher tone is weaker than this mask's peak.
FalseRidge false_ridge(const std::vector<double>& powers, double centre, double highest, double scale) {
  const double peak = std::ranges::max(powers);
  FalseRidge worst{.scale = scale};
  for (std::size_t bin = 1; bin < powers.size(); ++bin) {
    const double frequency = 0.5 * static_cast<double>(bin) / static_cast<double>(powers.size() - 1);
    if (frequency * scale < 2 * highest) continue;
    const double share = std::sqrt(powers[bin] / peak * frequency * scale / centre);
    if (share > worst.share) worst = {share, 1 / frequency, scale};
  }
  return worst;
}

std::string false_ridge_warning(const TransformRecord& record, const MaskSpec& spec) {
  // Past this scale, neighbouring samples take the same point of the table and the mask is a comb. Measuring
  // one shows that, and spares the others' long FFTs.
  const double comb = 1 / PywtGrid(spec.wavelet.bound(), spec.table_bits.value_or(default_table_bits)).step();
  const double centre = centre_frequency(spec.wavelet);
  const double highest = highest_frequency(spec.wavelet);
  ResponseMeter meter;
  FalseRidge worst;
  double lowest = HUGE_VAL;
  std::size_t count = 0;
  for (std::size_t row = 0; row < spec.scales.size(); ++row) {
    const double scale = spec.scales[row].value();
    if (scale < 2 * comb || worst.scale < 2 * comb) {
      const FalseRidge ridge = false_ridge(meter.response(record.plan.bank, static_cast<std::int64_t>(row)),
                                           centre, highest, scale);
      if (!(ridge.share >= least_false_ridge)) continue;
      if (ridge.share > worst.share) worst = ridge;
    }
    lowest = std::min(lowest, scale);
    ++count;
  }
  if (count == 0) return "";
  return "pywt masks make false ridges in " + std::to_string(count) + " of " +
         std::to_string(spec.scales.size()) + " rows, from scale " + printed("%.4g", lowest) +
         ". A tone with a period of " + printed("%.3g", worst.period) + " samples shows at scale " +
         printed("%.4g", worst.scale) + " with " + printed("%.0f", 100 * worst.share) +
         "% of its real ridge: give --masks exact --norm sqrt, or more --table-bits";
}

/// An extent that the user gave is taken to be meant.
std::string truncation_warning(const MaskSpec& spec) {
  const Wavelet& wavelet = spec.wavelet;
  const bool is_pywt = spec.recipe == Recipe::pywt;
  const double extent = is_pywt ? wavelet.bound() : wavelet.default_extent();
  if (spec.extent || wavelet.full_extent() < most_extent_per_bound * extent) return "";
  return std::string(to_string(spec.recipe)) + " masks cut " + wavelet.name() + " off at " +
         printed("%g", extent) + " scales, so its ridges have the wrong height, and side lobes: give " +
         (is_pywt ? "--masks exact --norm sqrt " : "") + "--extent " +
         printed("%g", std::ceil(wavelet.full_extent()));
}

}  // namespace

std::vector<std::string> mask_warnings(const TransformRecord& record) {
  if (!record.spec) return {};
  const MaskSpec& spec = *record.spec;
  std::vector<std::string> warnings{aliasing_warning(record, spec), truncation_warning(spec),
                                    spec.recipe == Recipe::pywt ? false_ridge_warning(record, spec) : ""};
  std::erase(warnings, "");
  return warnings;
}

std::optional<std::string> wavelet_mean_note(const Wavelet& wavelet) {
  const double share = mean_response(wavelet);
  if (share < least_mean_response) return std::nullopt;
  return "the mean of " + wavelet.name() +
         " is far from zero: every row passes a constant or a slow trend at " + printed("%.3g", 100 * share) +
         "% of its peak. A higher centre frequency C avoids that, and --detrend helps";
}

}  // namespace wavebench
