#include "bench/cpu/mask_measurement.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>

#include "core/text.h"

namespace wavebench {
namespace {

std::int64_t defined_length(const MaskSpec& spec, const Scale& scale) {
  const double extent =
      spec.recipe == Recipe::table ? 8 : spec.extent.value_or(spec.wavelet.default_extent());
  return 2 * static_cast<std::int64_t>(extent * scale.numerator / scale.denominator) + 1;
}

std::complex<double> defined_tap(const MaskSpec& spec, const Scale& scale, std::int64_t length,
                                 std::int64_t k) {
  if (spec.recipe == Recipe::table) {
    const std::int64_t i = 65536 * k / (1025 * std::llround(scale.value()));
    return round_to_f32(spec.wavelet(-8 + 16 * static_cast<double>(i) / 1023).real());
  }
  const std::int64_t centre = length / 2;
  return std::conj(spec.wavelet(static_cast<double>(centre - k) / scale.value()));
}

// A tap's formula takes about this long.
double check_seconds(const MaskSpec& spec) {
  const std::vector<std::int64_t> lengths = mask_lengths(spec);
  return 5e-8 * std::accumulate(lengths.begin(), lengths.end(), 0.0);
}

class MaskMeasurement : public CheckedCalls {
 public:
  explicit MaskMeasurement(MaskSpec spec) : CheckedCalls(check_seconds(spec)), spec_(std::move(spec)) {}

 private:
  void renew(const Call& call) override {
    shuffle_scales(spec_, call);
    bank_.reset();
  }

  double call() override {
    return time_calls(1, [&] { bank_ = make_bank(spec_); });
  }

  // The shuffle makes that any of the masks.
  bool passes_spot_check() override {
    MaskSpec last = spec_;
    last.scales = {spec_.scales.back()};
    check_bank(last, bank_->slice(bank_->size() - 1, 1), Precision::f64);
    return true;
  }

  Findings check_all() override {
    check_bank(spec_, bank_.value(), Precision::f64);
    return {.items = static_cast<double>(bank_->total_taps()), .labels = {{"item", "tap"}}};
  }

  MaskSpec spec_;
  std::optional<MaskBank> bank_;
};

}  // namespace

void shuffle_scales(MaskSpec& spec, const Call& call) {
  std::ranges::shuffle(spec.scales, std::mt19937_64(call.seed));
}

bool can_check_bank(const MaskSpec& spec) {
  return spec.recipe != Recipe::pywt && spec.norm == Norm::none && spec.jitter == 0 && spec.dither == 0;
}

void check_bank(const MaskSpec& spec, const MaskBank& bank, Precision precision) {
  // Taps are of order 1. A position that differs in its last bit moves a tap by that bit times its phase,
  // which is some hundreds of radians at most.
  const double tolerance = epsilon(precision) + 4096 * epsilon(Precision::f64);
  if (bank.size() != std::ssize(spec.scales)) throw WrongResult("the bank has the wrong number of masks");
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    const Scale& scale = spec.scales[static_cast<std::size_t>(mask)];
    const std::int64_t length = defined_length(spec, scale);
    const std::string which = "the mask for scale " + to_string(scale);
    if (bank.length(mask) != length) {
      throw WrongResult(which + " has " + std::to_string(bank.length(mask)) + " taps, not " +
                        std::to_string(length));
    }
    for (std::int64_t k = 0; k < length; ++k) {
      const double error = std::abs(bank.tap(mask, k) - defined_tap(spec, scale, length, k));
      if (error > tolerance) {
        throw WrongResult("tap " + std::to_string(k) + " of " + which + " is off by " + format_number(error));
      }
    }
  }
}

std::unique_ptr<Measurement> measure_masks(const MaskSpec& spec) {
  return std::make_unique<MaskMeasurement>(spec);
}

}  // namespace wavebench
