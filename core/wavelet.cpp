#include "core/wavelet.h"

#include <algorithm>
#include <numbers>
#include <vector>

#include "core/error.h"
#include "core/precision.h"
#include "core/text.h"

namespace wavebench {
namespace {

using std::numbers::pi;

constexpr int highest_derivative = 8;
// Far beyond any useful wavelet, and well inside what f32 and the formulas can hold.
constexpr double smallest_parameter = 1e-6;
constexpr double largest_parameter = 1e6;

/// The L2 norm of derivative `order` of exp(-i a t - t^2). By Parseval's theorem its square is sqrt(pi/2)
/// times moment 2 * order of a unit normal distribution with mean a.
double derivative_norm(int order, double a) {
  double before = 0;
  double moment = 1;
  for (int k = 1; k <= 2 * order; ++k) {
    const double next = a * moment + (k - 1) * before;
    before = moment;
    moment = next;
  }
  return std::sqrt(std::sqrt(pi / 2) * moment);
}

double gain_of(const WaveletFormula& wavelet) {
  switch (wavelet.family) {
    case WaveletFamily::morl:
      return 1;
    case WaveletFamily::mexh:
      return 2 / (std::sqrt(3.0) * std::pow(pi, 0.25));
    case WaveletFamily::gaus:
      return (wavelet.order % 4 >= 2 ? -1 : 1) / derivative_norm(wavelet.order, 0);
    case WaveletFamily::cgau:
      return 1 / derivative_norm(wavelet.order, 1);
    case WaveletFamily::cmor:
      return 1 / std::sqrt(pi * wavelet.bandwidth);
    case WaveletFamily::shan:
    case WaveletFamily::fbsp:
      break;
  }
  return std::sqrt(wavelet.bandwidth);
}

/// The numbers after the four letters of a family's name. `form` says what is expected.
std::vector<double> parameters_of(std::string_view name, std::size_t count, const std::string& form) {
  const auto parts = split(name.substr(4), '-');
  std::vector<double> values;
  for (const std::string_view part : parts) {
    const auto value = parse_number(part);
    if (value && *value >= smallest_parameter && *value <= largest_parameter) values.push_back(*value);
  }
  if (parts.size() != count || values.size() != count) {
    throw InputError("wavelet " + quote(name) + " needs the form " + form +
                     ", with numbers from 0.000001 to 1000000");
  }
  return values;
}

WaveletFormula parse_formula(std::string_view name) {
  const std::string_view family = name.substr(0, 4);
  if (name == "morl") return {.family = WaveletFamily::morl};
  if (name == "mexh") return {.family = WaveletFamily::mexh};
  if ((family == "gaus" || family == "cgau") && name.size() == 5 && name[4] >= '1' &&
      name[4] <= '0' + highest_derivative) {
    return {.family = family == "gaus" ? WaveletFamily::gaus : WaveletFamily::cgau, .order = name[4] - '0'};
  }
  if (family == "cmor") {
    const auto p = parameters_of(name, 2, "cmorB-C, such as cmor1.5-1.0");
    return {.family = WaveletFamily::cmor, .bandwidth = p[0], .centre = p[1]};
  }
  if (family == "shan") {
    const auto p = parameters_of(name, 2, "shanB-C, such as shan1.5-1.0");
    return {.family = WaveletFamily::shan, .order = 1, .bandwidth = p[0], .centre = p[1]};
  }
  if (family == "fbsp") {
    const auto p = parameters_of(name, 3, "fbspM-B-C, such as fbsp2-1.5-1.0");
    if (p[0] != std::floor(p[0])) throw InputError("wavelet " + quote(name) + " needs a whole number for M");
    return {
        .family = WaveletFamily::fbsp, .order = static_cast<int>(p[0]), .bandwidth = p[1], .centre = p[2]};
  }
  throw InputError("unknown wavelet " + quote(name) +
                   ": use morl, mexh, gaus1..gaus8, cgau1..cgau8, cmorB-C, shanB-C or fbspM-B-C");
}

}  // namespace

Wavelet::Wavelet(std::string_view name) : name_(name), formula_(parse_formula(name)) {
  formula_.gain = gain_of(formula_);
}

bool Wavelet::is_complex() const {
  const WaveletFamily family = formula_.family;
  return family != WaveletFamily::morl && family != WaveletFamily::mexh && family != WaveletFamily::gaus;
}

double Wavelet::bound() const {
  const WaveletFamily family = formula_.family;
  if (family == WaveletFamily::gaus || family == WaveletFamily::cgau) return 5;
  if (family == WaveletFamily::shan || family == WaveletFamily::fbsp) return 20;
  return 8;
}

double Wavelet::full_extent() const {
  const WaveletFamily family = formula_.family;
  // Where the envelope has fallen to exp(-32), as that of morl has at 8.
  if (family == WaveletFamily::cmor) return bound() * std::sqrt(std::max(1.0, formula_.bandwidth / 2));
  // Sincs fall slowly: from 10 / B on, their tails hold 2% of the gain. A high power of one is a Gaussian,
  // and gets 5 standard deviations.
  if (family == WaveletFamily::shan || family == WaveletFamily::fbsp)
    return std::max(bound(), std::max(10.0, 3 * std::sqrt(formula_.order)) / formula_.bandwidth);
  return family == WaveletFamily::mexh ? 10 : bound();
}

double Wavelet::default_extent() const {
  // A sinc is cut wherever its mask ends. Its bound stands unless that loses over a tenth of its gain.
  const bool is_sinc = formula_.family == WaveletFamily::shan || formula_.family == WaveletFamily::fbsp;
  return is_sinc && full_extent() <= 5 * bound() ? bound() : full_extent();
}

std::complex<double> Wavelet::operator()(double t) const {
  const ComplexValue value = psi(formula_, t);
  return {value.re, value.im};
}

Wavelet Wavelet::with_f32_parameters() const {
  Wavelet rounded = *this;
  rounded.formula_.bandwidth = round_to_f32(formula_.bandwidth);
  rounded.formula_.centre = round_to_f32(formula_.centre);
  rounded.formula_.gain = gain_of(rounded.formula_);
  return rounded;
}

}  // namespace wavebench
