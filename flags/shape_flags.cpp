#include "flags/shape_flags.h"

#include "core/error.h"
#include "core/run_checks.h"
#include "core/text.h"
#include "flags/number_lists.h"

namespace wavebench {
namespace {

// OpenMP ends the process when it cannot start a thread.
constexpr std::int64_t max_threads = 4096;

}  // namespace

ShapeFlags::ShapeFlags(CommandLine& line) : input_(line), masks_(line) {
  using Text = const std::string&;
  const auto add = [&](Text name, Text value_name, const CommandLine::Setter& set,
                       Text help) -> CommandLine::Option& {
    const auto set_and_record = [this, name, set](Text text) {
      set(text);
      arguments_.push_back(name + "=" + text);
    };
    return line.option_with(name, value_name, set_and_record, help);
  };
  const auto add_counts = [&](Text name, std::int64_t least, std::int64_t most,
                              std::vector<std::int64_t>& list, Text fallback, Text help) {
    const auto set = [name, least, most, &list](Text text) { read_counts(name, text, least, most, list); };
    add(name, "N,...", set, help).shows_default(fallback).is_repeatable = true;
  };
  const auto set_variants = [this](Text text) {
    if (trim(text).empty()) throw InputError("--variant needs a value");
    for (const std::string_view item : split(text, ',')) add_once(variants_, std::string(trim(item)));
  };
  const auto set_outputs = [this](Text text) {
    for (const std::string_view item : split(text, ',')) add_once(outputs_, parse_output(trim(item)));
  };
  const auto set_max_gmac = [this](Text text) {
    max_gmac_ = parse_number(text).value_or(-1);
    if (!(*max_gmac_ >= 0)) throw InputError("--max-gmac takes a number from 0, or inf, not " + quote(text));
  };

  line.group("Shapes (a list gives a case for each value)");
  add_counts("--samples", 1, max_signal_samples, samples_, "", "Signal lengths, such as 4096,1e6,2^24");
  add_counts("--taps", 1, max_recipe_mask_taps, taps_, "", "Sweeps random masks of these lengths");
  add_counts("--mask-count", 1, max_scale_count, mask_counts_, "16", "The masks in a sweep");
  add_counts("--signals", 1, max_signal_samples, signals_, "", "Signals in a batch, which share one plan");
  add_counts("--hop", 1, max_signal_samples, hops_, "", "Computes every Nth column");
  add("--output", "KIND,...", set_outputs, "coefficients, magnitude or power").is_repeatable = true;
  add_counts("--threads", 0, max_threads, threads_, "0", "Thread counts; 0 is all");
  add("--variant", "NAME,...", set_variants, "Engines' code paths, such as avx2; or best, or all")
      .shows_default("best")
      .is_repeatable = true;
  add("--max-gmac", "N", set_max_gmac, "Skips direct sums of more than N billion multiply-adds");
  line.group("Options");
}

std::vector<std::string> ShapeFlags::arguments() const {
  std::vector<std::string> all = masks_.arguments();
  all.insert(all.end(), arguments_.begin(), arguments_.end());
  for (const auto& more : {masks_.frequency_arguments(rate_of_input()), input_.arguments()})
    all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::optional<double> ShapeFlags::rate_of_input() const {
  const SignalFile* signal = input_.signal();
  return signal != nullptr ? signal->sample_rate : std::nullopt;
}

}  // namespace wavebench
