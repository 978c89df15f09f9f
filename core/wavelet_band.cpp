#include "core/wavelet_band.h"

#include <cmath>
#include <numbers>
#include <vector>

namespace wavebench {
namespace {

using std::numbers::pi;

constexpr double band_edge = 0.1;
// A B-spline of higher order is a Gaussian to better than 1%.
constexpr int highest_exact_spline = 32;

/// Where `falling`, which is above `level` at `low` and not at `high`, comes down to it.
template <class Function>
double crossing(const Function& falling, double level, double low, double high) {
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (falling(middle) > level ? low : high) = middle;
  }
  return high;
}

/// Every wavelet but the splines has the spectrum |f|^order exp(-(f - middle)^2 / (2 variance)).
struct GaussianSpectrum {
  int order;
  double middle;
  double variance;

  double peak() const { return (middle + std::sqrt(middle * middle + 4 * order * variance)) / 2; }
  double log_at(double f) const { return order * std::log(f) - (f - middle) * (f - middle) / (2 * variance); }

  double upper_edge() const {
    const auto log_share = [&](double f) { return log_at(f) - log_at(peak()); };
    return crossing(log_share, std::log(band_edge), peak(), peak() + 4 * std::sqrt(variance));
  }
};

bool is_spline(const WaveletFormula& wavelet) {
  return wavelet.family == WaveletFamily::shan || wavelet.family == WaveletFamily::fbsp;
}

GaussianSpectrum spectrum_of(const WaveletFormula& wavelet) {
  constexpr double radian = 1 / (2 * pi);
  constexpr double unit = radian * radian;
  switch (wavelet.family) {
    case WaveletFamily::morl:
      return {0, 5 * radian, unit};
    case WaveletFamily::mexh:
      return {2, 0, unit};
    case WaveletFamily::gaus:
      return {wavelet.order, 0, 2 * unit};
    case WaveletFamily::cgau:
      return {wavelet.order, radian, 2 * unit};
    case WaveletFamily::cmor:
      return {0, wavelet.centre, 2 * unit / wavelet.bandwidth};
    case WaveletFamily::shan:
    case WaveletFamily::fbsp:
      break;
  }
  return {0, wavelet.centre, wavelet.bandwidth * wavelet.bandwidth / (12.0 * wavelet.order)};
}

/// The B-spline on 0..order, by the Cox-de Boor recurrence.
double b_spline(int order, double x) {
  std::vector<double> values(static_cast<std::size_t>(order) + 1);
  if (x >= 0 && x < order) values[static_cast<std::size_t>(x)] = 1;
  for (int k = 2; k <= order; ++k) {
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      const double t = x - static_cast<double>(i);
      values[i] = (t * values[i] + (k - t) * values[i + 1]) / (k - 1);
    }
  }
  return values[0];
}

/// A spline wavelet's spectrum, which is B wide, at `offset` times B from C.
double spline_at(const WaveletFormula& wavelet, double offset) {
  return b_spline(wavelet.order, wavelet.order * (0.5 + offset));
}

}  // namespace

double centre_frequency(const Wavelet& wavelet) { return spectrum_of(wavelet.formula()).peak(); }

double highest_frequency(const Wavelet& wavelet) {
  const WaveletFormula& formula = wavelet.formula();
  if (!is_spline(formula) || formula.order > highest_exact_spline) return spectrum_of(formula).upper_edge();
  const auto spline = [&](double offset) { return spline_at(formula, offset); };
  return formula.centre + formula.bandwidth * crossing(spline, band_edge * spline(0), 0, 0.5);
}

double mean_response(const Wavelet& wavelet) {
  const WaveletFormula& formula = wavelet.formula();
  if (is_spline(formula) && formula.order <= highest_exact_spline)
    return spline_at(formula, -formula.centre / formula.bandwidth) / spline_at(formula, 0);
  const GaussianSpectrum spectrum = spectrum_of(formula);
  return spectrum.order > 0 ? 0 : std::exp(-spectrum.middle * spectrum.middle / (2 * spectrum.variance));
}

double e_folding_time(const Wavelet& wavelet) {
  const WaveletFormula& formula = wavelet.formula();
  if (!is_spline(formula)) return 1 / (pi * std::sqrt(2 * spectrum_of(formula).variance));
  const auto envelope = [&](double t) { return std::abs(wavelet(t)); };
  return crossing(envelope, envelope(0) / std::numbers::e, 0, formula.order / formula.bandwidth);
}

}  // namespace wavebench
