#include "transform/transform_record.h"

#include <algorithm>
#include <cmath>

#include "core/pywt_table.h"
#include "core/wavelet_band.h"
#include "core/wording.h"

namespace wavebench {
namespace {

/// Three digits, rounded by `round` so that a limit stays on its safe side.
template <class Round>
std::string three_digits(double value, const Round& round) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 2);
  return printed("%g", round(value / unit) * unit);
}

double least_clean_scale(const Wavelet& wavelet) { return 2 * highest_frequency(wavelet); }

}  // namespace

std::vector<std::int64_t> TransformRecord::shape() const {
  const std::int64_t columns = reduction.columns_before(plan.samples);
  if (signal_options.all_channels) return {channels, plan.bank.size(), columns};
  return {plan.bank.size(), columns};
}

std::vector<double> TransformRecord::frequencies() const {
  if (!spec || !chosen_frequencies.empty()) return chosen_frequencies;
  const double at_scale_one = centre_frequency(spec->wavelet) * rate();
  std::vector<double> values;
  values.reserve(spec->scales.size());
  for (const Scale& scale : spec->scales) values.push_back(at_scale_one / scale.value());
  return values;
}

std::vector<double> TransformRecord::cone_of_influence() const {
  const double at_scale_one = spec ? e_folding_time(spec->wavelet) : 0;
  std::vector<double> reaches(static_cast<std::size_t>(plan.bank.size()));
  for (std::size_t row = 0; row < reaches.size(); ++row) {
    const std::int64_t half_mask = plan.bank.length(static_cast<std::int64_t>(row)) / 2;
    reaches[row] =
        (spec ? at_scale_one * spec->scales[row].value() : static_cast<double>(half_mask)) / rate();
  }
  return reaches;
}

std::vector<std::int64_t> TransformRecord::aliased_rows() const {
  std::vector<std::int64_t> rows;
  if (!spec) return rows;
  const double least = least_clean_scale(spec->wavelet);
  for (std::size_t row = 0; row < spec->scales.size(); ++row) {
    if (spec->scales[row].value() < least) rows.push_back(static_cast<std::int64_t>(row));
  }
  return rows;
}

std::optional<std::string> TransformRecord::aliasing_warning() const {
  const std::size_t count = aliased_rows().size();
  if (!spec || count == 0) return std::nullopt;
  const double least = least_clean_scale(spec->wavelet);
  std::string text = std::to_string(count) + " of " + std::to_string(spec->scales.size()) +
                     (count == 1 ? " scales aliases: " : " scales alias: ") + spec->wavelet.name() +
                     " reaches past the Nyquist frequency below scale " +
                     three_digits(least, [](double x) { return std::ceil(x); });
  if (!sample_rate) return text;
  const double highest = centre_frequency(spec->wavelet) * rate() / least;
  return text + ", that is above " + three_digits(highest, [](double x) { return std::floor(x); }) + " Hz";
}

std::optional<std::string> TransformRecord::comb_warning() const {
  if (!spec || spec->recipe != Recipe::pywt) return std::nullopt;
  // From here on, neighbouring samples take the same point of the table, and the tap between them is zero.
  const double most =
      1 / PywtGrid(spec->wavelet.bound(), spec->table_bits.value_or(default_table_bits)).step();
  const auto count =
      std::ranges::count_if(spec->scales, [&](const Scale& scale) { return scale.value() > most; });
  if (count == 0) return std::nullopt;
  return "above scale " + three_digits(most, [](double x) { return std::floor(x); }) +
         ", pywt masks are combs that pass far higher frequencies too (" + std::to_string(count) + " of " +
         std::to_string(spec->scales.size()) + " rows): give --masks exact --norm sqrt, or more --table-bits";
}

}  // namespace wavebench
