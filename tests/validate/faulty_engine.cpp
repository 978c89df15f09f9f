#include "tests/validate/faulty_engine.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/direct_sum.h"

namespace wavebench {
namespace {

template <Real T>
class FaultyEngine final : public EngineOf<T> {
 public:
  FaultyEngine(const Plan& plan, Fault fault)
      : EngineOf<T>(plan), fault_(fault), parts_(plan.bank.components()) {}

  void compute(const Job<T>& given) override {
    if (fault_ == Fault::works_only_once && runs_++ > 0) return;
    if (fault_ != Fault::keeps_first_signal || signal_.empty()) load_signal(given.signal);
    Job<T> job = given;
    if (fault_ == Fault::ignores_range_start) job.range = {0, given.range.size()};
    if (fault_ == Fault::ignores_row_stride) job.row_stride = job.range.size() * parts_;
    for (std::int64_t mask = 0; mask < this->plan().bank.size(); ++mask) write_row(job, mask);
  }

 private:
  void load_signal(std::span<const T> signal) {
    signal_.assign(signal.begin(), signal.end());
    const bool aligned = reinterpret_cast<std::uintptr_t>(signal.data()) % 16 == 0;
    if (fault_ == Fault::one_sample_shift) {
      signal_.insert(signal_.begin(), 0);
      signal_.pop_back();
    }
    // Only an unaligned signal has guards, which make the read a lawful one.
    if (fault_ == Fault::reads_past_signal && !aligned)
      signal_.back() += 0 * *(signal.data() + signal.size());
    if (fault_ == Fault::needs_alignment && !aligned) signal_.front() = 0;
    narrow(signal_);
  }

  void narrow(std::vector<T>& values) const {
    if (fault_ != Fault::half_precision && fault_ != Fault::f32_arithmetic) return;
    for (T& value : values) value = rounded_to(fault_ == Fault::half_precision ? 11 : 24, value);
  }

  std::vector<T> taps(std::int64_t mask) const {
    const MaskBank& bank = this->plan().bank;
    const std::int64_t length = bank.length(mask);
    std::vector<T> values;
    for (std::int64_t k = 0; k < length; ++k) {
      std::complex<double> tap = bank.tap(mask, fault_ == Fault::unflipped_mask ? length - 1 - k : k);
      if (fault_ == Fault::dropped_last_tap && k == length - 1) tap = 0;
      if (fault_ == Fault::conjugated_mask) tap = std::conj(tap);
      values.push_back(static_cast<T>(tap.real()));
      if (parts_ == 2) values.push_back(static_cast<T>(tap.imag()));
    }
    if (fault_ == Fault::even_mask_off_centre && length % 2 == 0) values.resize(values.size() + parts_);
    narrow(values);
    return values;
  }

  void write_row(const Job<T>& job, std::int64_t mask) const {
    std::vector<T> row(job.range.size() * parts_);
    direct_sum<T, T>(taps(mask), parts_, signal_, job.range, row.data());
    T* out = job.row(mask);
    const std::size_t middle = row.size() / 2;
    if (fault_ == Fault::all_zeros) std::ranges::fill(row, 0);
    if (fault_ == Fault::adds_to_output)
      std::transform(row.begin(), row.end(), out, row.begin(), std::plus{});
    if (fault_ == Fault::leaks_between_rows && mask > 0) {
      // The rounding error of having shared a transform with the row before.
      row[middle] += std::numeric_limits<T>::epsilon() / 64 * job.row(mask - 1)[middle];
    }
    if (mask == this->plan().bank.size() / 2) {
      if (fault_ == Fault::one_unwritten_element) row[middle] = out[middle];
      if (fault_ == Fault::one_nan) row[middle] = std::numeric_limits<T>::quiet_NaN();
      if (fault_ == Fault::wrong_on_three_threads && this->plan().options.threads == 3) row[middle] += 1;
      if (fault_ == Fault::writes_past_row) out[row.size()] = 0;
    }
    if (fault_ == Fault::writes_before_output) job.output[-1] = 0;
    std::ranges::copy(row, out);
  }

  Fault fault_;
  int parts_;
  std::vector<T> signal_;
  int runs_ = 0;
};

template <Real T>
class TiledEngine final : public EngineOf<T> {
 public:
  TiledEngine(const Plan& plan, const Tiling& tiling) : EngineOf<T>(plan), tiling_(tiling) {}

  void compute(const Job<T>& job) override {
    const MaskBank& bank = this->plan().bank;
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      const Tiling tiling = bank.length(mask) >= tiling_.least_taps ? tiling_ : Tiling{};
      const std::int64_t size =
          std::max<std::int64_t>(1, tiling.size - (tiling.is_overlap_save ? bank.length(mask) - 1 : 0));
      std::int64_t start = job.range.begin - (tiling.counts_from_zero ? job.range.begin % size : 0);
      for (; start < job.range.end; start += size) write_tile(job, mask, tiling, {start, start + size});
    }
  }

 private:
  void write_tile(const Job<T>& job, std::int64_t mask, const Tiling& tiling, SampleRange whole) const {
    const MaskBank& bank = this->plan().bank;
    const int parts = bank.components();
    const SampleRange tile{std::max(whole.begin, job.range.begin), std::min(whole.end, job.range.end)};
    const std::int64_t left = bank.length(mask) - 1 - bank.centre(mask);
    std::vector<T> staged(tile.size() + bank.length(mask) - 1, static_cast<T>(tiling.stand_in));
    for (std::int64_t i = tiling.short_left; i < std::ssize(staged) - tiling.short_right; ++i) {
      const std::int64_t n = tile.begin - left + i;
      staged[i] = n >= 0 && n < std::ssize(job.signal) ? job.signal[n] : 0;
    }
    const std::vector<T> taps(bank.mask(mask).begin(), bank.mask(mask).end());
    for (std::int64_t n = tile.begin; n < tile.end; ++n) {
      if (n - whole.begin >= tiling.unwritten.begin && n - whole.begin < tiling.unwritten.end) continue;
      const std::int64_t at = left + n - tile.begin;
      direct_sum<T, T>(taps, parts, staged, {at, at + 1}, job.row(mask) + (n - job.range.begin) * parts);
    }
  }

  Tiling tiling_;
};

}  // namespace

EngineInfo tiled_engine(const Tiling& tiling) {
  const auto plan_tiled = [tiling](const Plan& plan) {
    return with_precision(plan.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
      return std::make_unique<TiledEngine<T>>(plan, tiling);
    });
  };
  return {.name = "tiled", .plan = plan_tiled};
}

EngineInfo faulty_engine(Fault fault) {
  const auto plan_faulty = [fault](const Plan& plan) {
    return with_precision(plan.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
      return std::make_unique<FaultyEngine<T>>(plan, fault);
    });
  };
  return {.name = "faulty", .plan = plan_faulty, .uses_threads = fault == Fault::wrong_on_three_threads};
}

}  // namespace wavebench
