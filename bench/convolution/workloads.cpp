#include "bench/convolution/workloads.h"

#include <array>
#include <cstdio>
#include <numeric>

#include "core/error.h"
#include "core/run_checks.h"
#include "core/text.h"

namespace wavebench {
namespace {

constexpr std::uint64_t bank_seed = 1;

// 32-bit FNV-1a. std::hash may change between builds, and names must not.
std::string digest(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  std::array<char, 9> hex{};
  std::snprintf(hex.data(), hex.size(), "%08x", hash);
  return hex.data();
}

Workload from_recipe(std::string name, std::int64_t samples, const MaskSpec& spec) {
  Workload workload{.name = std::move(name),
                    .samples = samples,
                    .lengths = mask_lengths(spec),
                    .is_complex = spec.wavelet.is_complex(),
                    .bank = [spec] { return make_bank(spec); },
                    .spec = spec};
  workload.description = std::string(to_string(spec.recipe)) + " " + spec.wavelet.name() + ", " +
                         std::to_string(spec.scales.size()) + " scales from " +
                         to_string(spec.scales.front()) + " to " + to_string(spec.scales.back());
  return workload;
}

Workload from_table(std::string name, std::int64_t samples, std::string_view scales) {
  return from_recipe(std::move(name), samples, {.recipe = Recipe::table, .scales = parse_scales(scales)});
}

Workload from_cmor(std::string name, std::int64_t samples, std::vector<Scale> scales) {
  return from_recipe(
      std::move(name), samples,
      {.recipe = Recipe::exact, .wavelet = Wavelet("cmor1.5-1.0"), .scales = std::move(scales)});
}

Workload smooth_workload() { return from_cmor("smooth", standard_samples, log_scales(4, 4096, 64)); }

Workload from_lengths(std::string name, const std::vector<std::int64_t>& lengths) {
  return {.name = std::move(name),
          .description = std::to_string(lengths.size()) + " random masks",
          .samples = standard_samples,
          .lengths = lengths,
          .bank = [lengths] { return random_bank(lengths, false, bank_seed); }};
}

}  // namespace

std::int64_t Workload::output_values() const {
  return signals * std::ssize(lengths) * reduction.columns_before(samples) *
         reduction.components(is_complex ? 2 : 1);
}

double Workload::multiply_adds() const {
  const auto taps = static_cast<double>(std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0}));
  return taps * static_cast<double>(signals * samples) * (is_complex ? 2 : 1);
}

CaseId Workload::case_id(const std::string& kind, const std::string& subject, Precision precision) const {
  CaseId id{kind, subject, name, std::string(to_string(precision)), settings};
  if (reduction.hop != 1) id = id.with("hop", std::to_string(reduction.hop));
  if (reduction.output != OutputKind::coefficients)
    id = id.with("output", std::string(to_string(reduction.output)));
  return id;
}

Workload Workload::with_samples(std::int64_t other_samples) const {
  Workload other = *this;
  other.samples = other_samples;
  if (other_samples != samples) other.settings.push_back({"samples", std::to_string(other_samples)});
  return other;
}

Workload Workload::with_signals(std::int64_t count) const {
  if (count > max_signal_samples / samples) {
    throw InputError(std::to_string(count) + " signals of " + std::to_string(samples) +
                     " samples are more than 2^36 in all: lower --signals or --samples");
  }
  Workload other = *this;
  other.signals = count;
  if (count != signals) other.settings.push_back({"signals", std::to_string(count)});
  return other;
}

std::vector<Workload> standard_workloads() {
  std::vector<std::int64_t> random_lengths(64);
  for (std::size_t i = 0; i < random_lengths.size(); ++i)
    random_lengths[i] = 1 + 65 * static_cast<std::int64_t>(i);
  const MaskSpec complex{
      .recipe = Recipe::exact, .wavelet = Wavelet("cmor2.0-1.0"), .scales = log_scales(2, 64, 512)};
  return {from_table("morlet", standard_samples, "1:128"),
          from_table("short", standard_samples, "1:16"),
          from_table("long", standard_samples, "64:2048:64"),
          from_recipe("complex", std::int64_t{1} << 17, complex),
          smooth_workload(),
          from_lengths("random", random_lengths),
          from_table("tiny", 1024, "1:32")};
}

std::vector<Workload> reduced_workloads() {
  Workload smooth = smooth_workload();
  smooth.reduction.hop = 16;
  Workload batch = from_cmor("batch", 1000, log_scales(4, 64, 40));
  batch.signals = 6400;
  batch.reduction = {4, OutputKind::power};
  return {smooth, batch};
}

Workload custom_workload(const MaskSpec& spec) {
  std::vector<std::string> parts{std::string(to_string(spec.recipe)),
                                 spec.wavelet.name(),
                                 std::string(to_string(spec.norm)),
                                 format_number(spec.extent.value_or(0)),
                                 std::to_string(spec.table_bits.value_or(0)),
                                 format_number(spec.jitter),
                                 format_number(spec.dither),
                                 std::to_string(spec.seed)};
  if (spec.table_precision == Precision::f32) parts.emplace_back("f32");
  // As f32, because the last bits of log-spaced scales depend on the maths library.
  for (const Scale& scale : spec.scales) parts.push_back(format_number(round_to_f32(scale.value())));
  return from_recipe("custom-" + digest(join(parts, ",")), standard_samples, spec);
}

Workload custom_workload(const MaskBank& bank) {
  Workload workload{.name = "custom-",
                    .description = std::to_string(bank.size()) + " masks from a file",
                    .samples = standard_samples,
                    .is_complex = bank.is_complex(),
                    .bank = [bank] { return bank; }};
  std::string text = std::to_string(bank.components());
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    workload.lengths.push_back(bank.length(mask));
    text += ';';
    for (const double value : bank.mask(mask)) text += format_number(value) + ',';
  }
  workload.name += digest(text);
  return workload;
}

std::vector<Workload> on_signal(const std::vector<Workload>& workloads, std::vector<double> signal,
                                std::int64_t channels) {
  const OwnSignal shared = std::make_shared<const std::vector<double>>(std::move(signal));
  const std::string input =
      digest({reinterpret_cast<const char*>(shared->data()), shared->size() * sizeof(double)});
  std::vector<Workload> moved;
  for (const Workload& workload : workloads) {
    moved.push_back(workload.with_samples(std::ssize(*shared) / channels).with_signals(channels));
    moved.back().settings.push_back({"input", input});
    moved.back().signal = shared;
  }
  return moved;
}

Workload sweep_workload(std::int64_t taps, std::int64_t masks) {
  if (taps > max_recipe_bank_taps / masks) {
    throw InputError(std::to_string(masks) + " masks of " + std::to_string(taps) +
                     " taps are more than the " + std::to_string(max_recipe_bank_taps) +
                     " taps that a bank may have");
  }
  Workload workload = from_lengths("sweep", std::vector<std::int64_t>(static_cast<std::size_t>(masks), taps));
  workload.settings = {{"taps", std::to_string(taps)}};
  if (masks != standard_sweep_masks) workload.settings.push_back({"masks", std::to_string(masks)});
  return workload;
}

std::vector<Workload> standard_sweep() {
  constexpr std::int64_t samples = std::int64_t{1} << 15;
  std::vector<Workload> points;
  for (const std::int64_t taps : {2, 8, 32, 128, 512}) {
    points.push_back(sweep_workload(taps, standard_sweep_masks).with_samples(samples));
  }
  return points;
}

}  // namespace wavebench
