#include "validate/conformance_cases.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/counter_random.h"
#include "core/mask_recipes.h"

namespace wavebench {
namespace {

using Lengths = std::vector<std::int64_t>;
using std::to_string;

// About a second for a kernel that is emulated on the host.
constexpr double most_direct_multiply_adds = 5e8;
// A case of no more can afford another whole run.
constexpr double few_multiply_adds = 4e6;

/// The whole window twice, then parts of it: the middle, one sample, and each end.
std::vector<ConformanceRun> runs_over(SampleRange window) {
  const std::int64_t part = window.size() / 11 + 1;
  const std::int64_t middle = window.begin + (window.size() - part) * 3 / 7;
  return {{window, 1, true},
          {window, -4, false, true, true},
          {{middle, middle + part}, 0x1p-10, false},
          {{middle, middle + part}, -1, false, true},
          {{middle + part - 1, middle + part}, 2, true, true},
          {{window.end - part, window.end}, -0.5, true},
          {{window.begin, window.begin + part}, 1, false, true}};
}

/// `bank` with mask i multiplied by gains[i], the gains repeating as needed.
MaskBank amplified(const MaskBank& bank, const std::vector<double>& gains) {
  std::vector<double> values;
  Lengths lengths;
  for (std::int64_t index = 0; index < bank.size(); ++index) {
    for (const double value : bank.mask(index)) values.push_back(value * gains[index % gains.size()]);
    lengths.push_back(bank.length(index));
  }
  return {std::move(values), lengths, bank.is_complex()};
}

/// Appends the cases for one kind of mask. Their sizes keep the direct sums few, since kernels that are
/// emulated under a sanitizer run them too.
class CaseList {
 public:
  CaseList(std::vector<ConformanceCase>& cases, bool is_complex, std::uint64_t seed)
      : cases_(cases), is_complex_(is_complex), seeds_(seed, RandomStream::positions) {}

  /// Round each vector width, with masks shorter than, as long as and twice as long as the signal.
  void add_short_signals() {
    for (const std::int64_t n : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129}) {
      add("samples:" + to_string(n), masks({17, 1, 2 * n, 4, n, 2, 2 * n + 1, 3, 2 * n - 1, 130, n + 1, 4}),
          n);
    }
  }

  void add_block_edges() {
    for (std::int64_t edge = 256; edge <= 4096; edge *= 2) {
      for (const std::int64_t n : {edge - 1, edge, edge + 1}) {
        add("samples:" + to_string(n), masks({32, 1, 129, 9, 2, 66}), n);
      }
    }
  }

  void add_mask_lengths() {
    Lengths every;
    for (std::int64_t i = 0; i < 71; ++i) every.push_back(1 + i * 29 % 71);
    add("taps:1-71", masks(every), 331);
    add("taps:127-513", masks({256, 127, 513, 128, 255, 512, 129, 257, 511}), 1100);
    add("taps:1023-5000", masks({2048, 1023, 5000, 1024, 2049, 1025}), 2503);
    add("only-long-masks", masks({3072, 1537}), 900);
    add("far-longer-masks", masks({20001, 7, 16384}), 50);
    add("one-tap", masks({1}), 10007);
    add("one-short-mask", masks({6}), 20011);
    add("one-long-mask", masks({700}), 9001);
    add("window-in-long-signal", masks({16385, 40}), 50021).runs = runs_over({32700, 32850});

    Lengths many;  // More taps than a GPU's constant memory holds.
    for (std::int64_t i = 0; i < 301; ++i) many.push_back(1 + i * 37 % 127);
    add("many-masks", masks(many), 70);
  }

  void add_seeded_shapes() {
    for (int shape = 0; shape < 12; ++shape) {
      Lengths lengths(static_cast<std::size_t>(log_uniform(8)));
      for (std::int64_t& length : lengths) length = log_uniform(600);
      const std::int64_t samples = 100 + log_uniform(2000);
      add("seeded-shape:" + to_string(shape), masks(lengths), samples);
    }
  }

  void add_signal_kinds() {
    const MaskBank bank = wavelets("7,3/2,25,7");
    const auto add_kind = [&](const std::string& name, SignalKind kind) {
      add(name, mixed_masks(), mixed_samples).signal_kind = kind;
      add(name + "-wavelets", bank, mixed_samples).signal_kind = kind;
    };
    add_kind("impulses", SignalKind::impulses);
    add_kind("chirp", SignalKind::chirp);
    add_kind("offset", SignalKind::offset_noise);
    add("zero-signal", mixed_masks(), mixed_samples).signal_kind = SignalKind::zeros;
  }

  /// Squares of the loudest values overflow, and those of the faintest underflow, yet every result has room.
  void add_amplitudes(Precision precision) {
    const double big = precision == Precision::f32 ? 0x1p40 : 0x1p320;
    const auto add_amplitude = [&](const std::string& name, double signal, double mask) {
      add(name, amplified(mixed_masks(), {mask}), mixed_samples).amplitude = signal;
    };
    add_amplitude("loud-signal", big * big, 1 / (big * big));
    add_amplitude("loud-masks", 1 / (big * big), big * big);
    add_amplitude("all-loud", big, big);
    add_amplitude("all-faint", 1 / big, 1 / big);
    add_amplitude("zero-masks", 1, 0);
    // Masks that share a transform must not share its rounding errors.
    add("uneven-rows", amplified(masks({9, 9, 9, 9, 300, 300, 300, 300}), {big, 1 / big, 0, 1}),
        mixed_samples);
  }

  /// Where engines change their ways: past a GPU's chunk, and with more output than a cache holds.
  void add_large_outputs() {
    add_large("chunk-edge", {7, 2}, (1 << 20) + 77);
    Lengths lengths;
    for (int i = 0; i < (is_complex_ ? 3 : 6); ++i)
      lengths.insert(lengths.end(), {3 + i, 2049, 17, 100 + i, 600, 40});
    add_large("large-output", lengths, (1 << 18) + 5);
  }

  /// Masks whose spectra are nearly all zero, which an engine may leave out. The longest could run at a far
  /// lower rate. A tone or an offset outside a band is the worst signal for that.
  void add_narrow_bands() {
    const MaskBank bank = wavelets("4,9,20,45,380");
    const auto add_kind = [&](const std::string& name, SignalKind kind) -> ConformanceCase& {
      ConformanceCase& added = add(name, bank, 3301);
      added.signal_kind = kind;
      added.runs = runs_over({3021, 3301});
      return added;
    };
    add_kind("narrow-bands", SignalKind::noise);
    add_kind("narrow-bands-chirp", SignalKind::chirp);
    reduce(add_kind("narrow-bands-offset-magnitude", SignalKind::offset_noise), {1, OutputKind::magnitude},
           3021);
    reduce(add_kind("narrow-bands-hop:8", SignalKind::noise), {8}, 3021);
  }

  /// Hops of each kind: a power of two, odd, neither, and longer than the signal.
  void add_reductions(Precision precision) {
    for (const std::int64_t hop : {2, 3, 20, 5000}) {
      reduce(add("hop:" + to_string(hop), masks({31, 1, 450, 2, 120, 451, 452}), mixed_samples), {hop});
    }
    reduce(add("magnitude", mixed_masks(), mixed_samples), {1, OutputKind::magnitude});
    reduce(add("power", mixed_masks(), mixed_samples), {1, OutputKind::power});
    // The squares of these magnitudes overflow or underflow.
    const double big = precision == Precision::f32 ? 0x1p80 : 0x1p640;
    reduce(add("magnitude-uneven-rows", amplified(masks({9, 9, 9, 300, 300, 300}), {big, 1 / big, 0}), 700),
           {1, OutputKind::magnitude});
    add("batch", masks({31, 2, 120}), 301).signals = 5;
    reduce(add("batch-hop:4-power", masks({3, 200, 77, 201}), 301), {4, OutputKind::power}).signals = 5;
  }

 private:
  static constexpr std::int64_t mixed_samples = 1201;

  /// Its runs then cover the columns from that sample on.
  static ConformanceCase& reduce(ConformanceCase& added, const Reduction& reduction,
                                 std::int64_t first_sample = 0) {
    added.reduction = reduction;
    added.runs = runs_over({reduction.columns_before(first_sample), reduction.columns_before(added.samples)});
    return added;
  }

  MaskBank wavelets(std::string_view scales) const {
    return make_bank({.recipe = Recipe::exact,
                      .wavelet = Wavelet(is_complex_ ? "cmor1.5-1.0" : "morl"),
                      .scales = parse_scales(scales)});
  }

  std::uint64_t next_seed() { return seeds_.bits(draws_++); }

  std::int64_t log_uniform(double limit) {
    return static_cast<std::int64_t>(std::pow(limit, seeds_.uniform(draws_++)));
  }

  MaskBank masks(const Lengths& lengths) { return random_bank(lengths, is_complex_, next_seed()); }
  MaskBank mixed_masks() { return masks({31, 1, 450, 2, 120}); }

  ConformanceCase& add(const std::string& name, const MaskBank& bank, std::int64_t samples) {
    cases_.push_back({.name = name + (is_complex_ ? "/complex" : "/real"),
                      .bank = bank,
                      .samples = samples,
                      .seed = next_seed(),
                      .runs = runs_over({0, samples})});
    ConformanceCase& added = cases_.back();
    // The commonest call of all, which is where engines have their shortcuts.
    if (added.multiply_adds() <= few_multiply_adds)
      added.runs.push_back({{0, samples}, 0.25, true, true, true});
    return added;
  }

  void add_large(const std::string& name, const Lengths& lengths, std::int64_t samples) {
    ConformanceCase& large = add(name, masks(lengths), samples);
    large.runs = {{{0, samples}, 1, true}, {{3, samples - 2}, -4, false, true, true}};
    large.is_large = true;
  }

  std::vector<ConformanceCase>& cases_;
  bool is_complex_;
  CounterRandom seeds_;
  std::int64_t draws_ = 0;
};

double sample_of(SignalKind kind, std::int64_t n, std::int64_t samples, const CounterRandom& random) {
  switch (kind) {
    case SignalKind::noise:
      return random.normal(n);
    case SignalKind::offset_noise:
      return 1000 + random.normal(n);
    case SignalKind::impulses:
      return n == 0 || n == samples / 2 || n == samples - 1 ? 1 : 0;
    case SignalKind::chirp:  // From rest to the Nyquist frequency.
      return std::cos(std::numbers::pi * static_cast<double>(n * n) / static_cast<double>(2 * samples));
    case SignalKind::zeros:
      break;
  }
  return 0;
}

}  // namespace

std::vector<double> ConformanceCase::signal(Precision precision) const {
  const CounterRandom random(seed, RandomStream::signal);
  std::vector<double> values(static_cast<std::size_t>(signals * samples));
  for (std::int64_t n = 0; n < signals * samples; ++n) {
    const double value =
        amplitude * (n / samples % 2 == 0 ? 1 : 0x1p-20) * sample_of(signal_kind, n, samples, random);
    values[n] = precision == Precision::f32 ? round_to_f32(value) : value;
  }
  return values;
}

ConformanceCase ConformanceCase::on_other_signal() const {
  ConformanceCase other = *this;
  other.signal_kind = SignalKind::noise;
  other.seed = ~seed;
  return other;
}

double ConformanceCase::multiply_adds(bool has_whole_rows) const {
  std::int64_t outputs = 0;
  for (const ConformanceRun& run : runs)
    outputs += signals * (has_whole_rows ? samples : std::min(run.range.size() * reduction.hop, samples));
  return static_cast<double>(outputs) * static_cast<double>(bank.values().size());
}

bool ConformanceCase::suits(bool cost_per_tap, bool has_whole_rows) const {
  return !cost_per_tap || multiply_adds(has_whole_rows) <= most_direct_multiply_adds;
}

std::vector<ConformanceCase> conformance_cases(Precision precision, std::uint64_t seed) {
  std::vector<ConformanceCase> cases;
  for (const bool is_complex : {false, true}) {
    CaseList list(cases, is_complex, seed);
    list.add_short_signals();
    list.add_block_edges();
    list.add_mask_lengths();
    list.add_seeded_shapes();
    list.add_signal_kinds();
    list.add_amplitudes(precision);
    list.add_large_outputs();
    list.add_narrow_bands();
    list.add_reductions(precision);
  }
  return cases;
}

}  // namespace wavebench
