#include "flags/frequency_flags.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/frequency_scales.h"
#include "core/text.h"

namespace wavebench {
namespace {

/// A number, or a ratio such as 1/3600. Anything else gives NaN.
double number_or_ratio(std::string_view text) {
  const auto terms = split(text, '/');
  const double first = parse_number(terms[0]).value_or(NAN);
  if (terms.size() == 1) return first;
  const double second = terms.size() == 2 ? parse_number(terms[1]).value_or(0) : 0;
  return second == 0 ? NAN : first / second;
}

double parse_rate(const std::string& text) {
  const double rate = number_or_ratio(text);
  if (is_hertz(rate)) return rate;
  throw InputError("--fs needs a sample rate in hertz, above zero, such as 44100 or 1/3600, not " +
                   quote(text));
}

std::vector<double> parse_frequencies(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ':')) numbers.push_back(number_or_ratio(part));
  if (numbers.size() != 3 || !is_hertz(numbers[0]) || !is_hertz(numbers[1])) {
    throw InputError("--freqs needs LOW:HIGH:COUNT in hertz, above zero, such as 20:2000:100, not " +
                     quote(text));
  }
  const double count = numbers[2];
  if (!(count >= 1 && count <= max_scale_count) || count != std::floor(count)) {
    throw InputError("the count of --freqs " + quote(text) + " must be a whole number from 1 to " +
                     std::to_string(max_scale_count));
  }
  std::vector<double> frequencies;
  for (const Scale& step : log_scales(numbers[0], numbers[1], static_cast<std::int64_t>(count)))
    frequencies.push_back(step.value());
  return frequencies;
}

}  // namespace

FrequencyFlags::FrequencyFlags(CommandLine& line) {
  using Text = const std::string&;
  line.group("Frequencies");
  line.option_with(
          "--fs", "HZ", [this](Text text) { rate_ = parse_rate(text); }, "The sample rate")
      .shows_default("that of a WAV or FLAC file");
  line.option_with(
      "--freqs", "LOW:HIGH:COUNT",
      [this](Text text) { frequencies_ = parse_frequencies(frequencies_text_ = text); },
      "Log-spaced frequencies in hertz, in place of --scales");
  line.group("Options");
}

void FrequencyFlags::check(const MaskFlags& masks) const {
  if (frequencies_.empty()) return;
  const auto is_scales = [](const std::string& argument) { return argument.starts_with("--scales="); };
  if (std::ranges::any_of(masks.arguments(), is_scales))
    throw InputError("--freqs and --scales both choose the scales: give one or the other");
  if (!masks.file().empty())
    throw InputError("--freqs does not apply to the ready masks of --mask-file: give one or the other");
  if (masks.spec().recipe == Recipe::table)
    throw InputError("table masks need whole scales, which --freqs does not give: use --masks exact");
}

MaskSpec FrequencyFlags::spec(const MaskFlags& masks, std::optional<double> rate_of_file) const {
  check(masks);
  return at_frequencies(masks.spec(), frequencies_, sample_rate(rate_of_file), masks.oversample());
}

std::vector<std::string> FrequencyFlags::arguments(const MaskFlags& masks,
                                                   std::optional<double> rate_of_file) const {
  if (frequencies_.empty()) return {};
  spec(masks, rate_of_file);  // Refuses what the other program would, and a missing rate.
  return {"--fs=" + format_number(sample_rate(rate_of_file).value_or(0)), "--freqs=" + frequencies_text_};
}

}  // namespace wavebench
