#include "flags/mask_flags.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/frequency_scales.h"
#include "core/text.h"
#include "io/mask_file.h"

namespace wavebench {
namespace {

constexpr const char* default_scales = "1:128";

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

/// One frequency, or a grid of them.
std::vector<double> parse_frequency_item(std::string_view item) {
  std::vector<std::string_view> parts = split(item, ':');
  const bool is_linear = trim(parts[0]) == "lin";
  const bool has_kind = is_linear || trim(parts[0]) == "log";
  std::vector<double> numbers;
  for (const std::string_view part : std::span(parts).subspan(has_kind ? 1 : 0))
    numbers.push_back(number_or_ratio(part));
  if (parts.size() == 1 && !has_kind && is_hertz(numbers[0])) return numbers;
  if (numbers.size() != 3 || !is_hertz(numbers[0]) || !is_hertz(numbers[1])) {
    throw InputError(
        "--freqs needs frequencies above zero: a list such as 4,8,12, LOW:HIGH:COUNT for a log grid or "
        "lin:LOW:HIGH:COUNT, not " +
        quote(item));
  }
  const double count = numbers[2];
  if (!(count >= 1 && count <= max_scale_count) || count != std::floor(count)) {
    throw InputError("the count of --freqs " + quote(item) + " must be a whole number from 1 to " +
                     std::to_string(max_scale_count));
  }
  std::vector<double> frequencies;
  for (const Scale& step : log_scales(numbers[0], numbers[1], static_cast<std::int64_t>(count))) {
    const auto index = static_cast<double>(frequencies.size());
    const bool is_inner = index > 0 && index < count - 1;
    frequencies.push_back(is_linear && is_inner ? numbers[0] + (numbers[1] - numbers[0]) * index / (count - 1)
                                                : step.value());
  }
  return frequencies;
}

std::vector<double> parse_frequencies(const std::string& text) {
  std::vector<double> frequencies;
  for (const std::string_view item : split(text, ',')) {
    std::ranges::copy(parse_frequency_item(item), std::back_inserter(frequencies));
    if (std::ssize(frequencies) > max_scale_count)
      throw InputError("--freqs gives too many frequencies: the limit is " + std::to_string(max_scale_count));
  }
  return frequencies;
}

}  // namespace

MaskFlags::MaskFlags(CommandLine& line) {
  using Text = const std::string&;
  const auto add = [&](Text name, Text value_name, CommandLine::Setter set, Text fallback, Text help) {
    record(line.option_with(name, value_name, std::move(set), help).shows_default(fallback));
  };
  spec_.scales = parse_scales(default_scales);

  line.group("Frequencies");
  line.option_with(
          "--fs", "HZ", [this](Text text) { rate_ = parse_rate(text); }, "The sample rate")
      .shows_default("that of a WAV or FLAC file");
  line.option_with(
      "--freqs", "LIST", [this](Text text) { frequencies_ = parse_frequencies(frequencies_text_ = text); },
      "In place of --scales: 4,8,12, or LOW:HIGH:COUNT log-spaced, or lin:LOW:HIGH:COUNT");

  line.group("Masks");
  add(
      "--scales", "LIST", [this](Text text) { spec_.scales = parse_scales(text); }, default_scales,
      "Such as 1:128, 64:2048:64, 1,2.5,3/2 or log:2:64:512");
  add(
      "--wavelet", "NAME", [this](Text text) { spec_.wavelet = Wavelet(text); }, spec_.wavelet.name(),
      "morl, mexh, gaus1..8, cgau1..8, cmorB-C, shanB-C or fbspM-B-C");
  add(
      "--masks", "RECIPE", [this](Text text) { spec_.recipe = parse_recipe(text); }, "pywt",
      "pywt (as pywt.cwt), exact (centred, any scale) or table");
  add(
      "--norm", "NORM", [this](Text text) { spec_.norm = parse_norm(text); }, "none",
      "none, sqrt or scale: divides exact and table masks by 1, sqrt(s) or s");
  record(line.option("--extent", "E", spec_.extent, "An exact mask reaches E scales to each side")
             .shows_default("the wavelet's width"));
  record(line.option("--table-bits", "P", spec_.table_bits, "pywt masks sample a table of 2^P points")
             .shows_default("12"));
  add(
      "--table-precision", "f32|f64", [this](Text text) { spec_.table_precision = parse_precision(text); },
      "f64", "f32 gives the masks that pywt.cwt uses for float32 data");
  record(line.option("--jitter", "A", spec_.jitter, "Moves each tap of an exact mask by up to A samples"));
  record(line.option("--dither", "A", spec_.dither, "Adds uniform noise of up to A to each tap"));
  record(line.option("--seed", "N", spec_.seed, "The seed of jitter and dither").shows_default("0"));
  record(line.option("--mask-file", "FILE", file_, "Ready masks, as JSON or NPY, in place of a wavelet"));
  record(line.option("--oversample", "R", oversample_, "Puts R-1 zeros after each input sample"));
  line.group("Options");
}

void MaskFlags::record(CommandLine::Option& option) {
  option.set = [this, name = option.name, set = option.set](const std::string& text) {
    if (text.empty()) throw InputError(name + " needs a value");
    set(text);
    arguments_.push_back(name + "=" + text);
  };
}

void MaskFlags::check_frequencies() const {
  if (frequencies_.empty()) return;
  const auto is_scales = [](const std::string& argument) { return argument.starts_with("--scales="); };
  if (std::ranges::any_of(arguments_, is_scales))
    throw InputError("--freqs and --scales both choose the scales: give one or the other");
  if (!file_.empty())
    throw InputError("--freqs does not apply to the ready masks of --mask-file: give one or the other");
  if (spec_.recipe == Recipe::table)
    throw InputError("table masks need whole scales, which --freqs does not give: use --masks exact");
}

const MaskSpec& MaskFlags::spec() const {
  check_frequencies();
  if (file_.empty()) return spec_;
  for (const std::string& argument : arguments_) {
    const std::string name = argument.substr(0, argument.find('='));
    if (name != "--mask-file" && name != "--oversample" && name != "--seed") {
      throw InputError(name + " does not apply to the ready masks of --mask-file: give one or the other");
    }
  }
  return spec_;
}

MaskSpec MaskFlags::spec_at(std::optional<double> rate_of_file) const {
  return at_frequencies(spec(), frequencies_, sample_rate(rate_of_file), oversample_);
}

MaskBank MaskFlags::bank(std::optional<double> rate_of_file) const {
  const MaskSpec recipe = spec_at(rate_of_file);
  return file_.empty() ? make_bank(recipe) : read_mask_file(file_);
}

std::vector<std::string> MaskFlags::frequency_arguments(std::optional<double> rate_of_file) const {
  if (frequencies_.empty()) return {};
  spec_at(rate_of_file);  // Refuses what the other program would, and a missing rate.
  return {"--fs=" + format_number(sample_rate(rate_of_file).value_or(0)), "--freqs=" + frequencies_text_};
}

}  // namespace wavebench
