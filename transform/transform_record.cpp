#include "transform/transform_record.h"

#include "core/wavelet_band.h"

namespace wavebench {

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

}  // namespace wavebench
