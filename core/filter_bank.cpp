#include "core/filter_bank.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/buffer.h"
#include "core/error.h"
#include "core/rounding.h"
#include "core/run_checks.h"
#include "core/text.h"

namespace wavebench {
namespace {

// Each takes one core well under a second, and is worth sharing among many.
constexpr std::int64_t piece_coefficients = std::int64_t{1} << 26;
constexpr std::int64_t piece_multiply_adds = std::int64_t{1} << 29;
// Block engines waste a mask's length or more at the end of a run.
constexpr std::int64_t least_piece_masks = 8;
// So that each piece of a row is aligned as the first is.
constexpr std::int64_t piece_granule = 64;

template <Real T>
void require_finite(std::span<const T> input, std::int64_t samples) {
  const auto found = std::ranges::find_if(input, [](T sample) { return !std::isfinite(sample); });
  if (found == input.end()) return;
  const std::int64_t index = found - input.begin();
  throw InputError("sample " + std::to_string(index % samples) +
                   (std::ssize(input) > samples ? " of signal " + std::to_string(index / samples) : "") +
                   " (counting from 0) is " + format_number(*found) + ": samples must be finite");
}

template <Real T>
void pad_signals(const PaddedBatch& batch, std::span<const T> input, T* padded) {
  for (std::int64_t first = 0; first < std::ssize(input); first += batch.samples) {
    const auto beyond = [&](std::int64_t n) {
      return input[first + sample_at(n, batch.samples, batch.rule)];
    };
    for (std::int64_t n = -batch.before; n < 0; ++n) *padded++ = beyond(n);
    padded = std::copy_n(&input[first], batch.samples, padded);
    for (std::int64_t n = batch.samples; n < batch.plan.plan.samples - batch.before; ++n)
      *padded++ = beyond(n);
  }
}

}  // namespace

PaddedBatch::PaddedBatch(const BatchPlan& wanted, EdgeRule edge_rule, bool cost_per_tap)
    : plan(wanted), rule(edge_rule), samples(wanted.plan.samples) {
  check_plan(plan.plan, plan.plan.precision);
  if (samples > max_signal_samples) throw InputError("a signal may have up to 2^36 samples");
  std::int64_t& hop = plan.reduction.hop;
  check_hop(hop);
  hop = std::min(hop, samples);  // Any longer one gives the same single column.

  const MaskBank& bank = plan.plan.bank;
  if (rule != EdgeRule::zeros) {
    const std::int64_t reach = bank.max_length() / 2;
    before = round_up(reach, hop);
    plan.plan.samples = before + samples + reach;
  }
  columns = {before / hop, before / hop + wanted.columns()};

  const std::int64_t piece_samples = cost_per_tap
                                         ? divide_up(piece_multiply_adds, std::ssize(bank.values()))
                                         : std::max(piece_coefficients / (bank.size() * bank.components()),
                                                    least_piece_masks * bank.max_length());
  piece_columns = divide_up(piece_samples, hop);
  if (piece_columns < columns.size() && piece_columns > piece_granule)
    piece_columns -= piece_columns % piece_granule;
  piece_signals = std::max<std::int64_t>(1, piece_samples / plan.plan.samples);
  plan.signals = std::min(plan.signals, piece_signals);
}

template <Real T>
std::int64_t PaddedBatch::count_signals(std::span<const T> input, const BatchOutput<T>& output) const {
  check_precision(plan.plan, precision_of<T>);
  if (input.empty() || std::ssize(input) % samples != 0) {
    throw InputError("the bank was planned for signals of " + std::to_string(samples) +
                     " samples and given " + std::to_string(input.size()) + " in all");
  }
  const std::int64_t signals = std::ssize(input) / samples;
  const std::int64_t masks = plan.plan.bank.size();
  const std::int64_t row = columns.size() * plan.components();
  const std::int64_t one_signal = (masks - 1) * output.row_stride + row;
  const std::int64_t one_mask = (signals - 1) * output.signal_stride + row;
  const bool by_signal = output.row_stride >= row && (signals == 1 || output.signal_stride >= one_signal);
  const bool by_mask = output.signal_stride >= row && output.row_stride >= one_mask;
  if (!by_signal && !by_mask)
    throw InputError("the output's rows overlap or run backwards: give it an array of its own");
  const auto extent = static_cast<std::size_t>(one_signal + one_mask - row);
  check_apart(std::as_bytes(input), std::as_bytes(std::span(output.values, extent)));
  return signals;
}

FilterBank::FilterBank(const EngineInfo& engine, const BatchPlan& batch, EdgeRule rule)
    : batch_(batch, rule, engine.cost_per_tap), engine_(plan_batch(engine, batch_.plan)) {}

template <Real T>
void FilterBank::run(std::span<const T> input, const BatchOutput<T>& output, const BetweenPieces& between) {
  const std::int64_t signals = batch_.count_signals(input, output);
  require_finite(input, batch_.samples);
  const std::int64_t masks = batch_.plan.plan.bank.size();
  const std::int64_t length = batch_.plan.plan.samples;
  const int components = batch_.plan.components();
  // An engine takes several signals only if all their rows are evenly spaced.
  const bool is_even = output.signal_stride == masks * output.row_stride;
  const std::int64_t at_once = is_even ? std::min(signals, batch_.piece_signals) : 1;
  Buffer<T> padded;
  if (batch_.rule != EdgeRule::zeros) padded = Buffer<T>(at_once * length);

  for (std::int64_t first = 0; first < signals; first += at_once) {
    const std::int64_t count = std::min(at_once, signals - first);
    std::span<const T> given = input.subspan(first * batch_.samples, count * batch_.samples);
    if (padded.size() > 0) {
      pad_signals(batch_, given, padded.data());
      given = padded.span().first(count * length);
    }
    for (std::int64_t done = 0; done < batch_.columns.size(); done += batch_.piece_columns) {
      if (first > 0 || done > 0) between();
      const std::int64_t begin = batch_.columns.begin + done;
      const SampleRange columns{begin, std::min(begin + batch_.piece_columns, batch_.columns.end)};
      T* rows = output.values + first * output.signal_stride + done * components;
      T* end = rows + (count * masks - 1) * output.row_stride + columns.size() * components;
      engine_->run(given, columns, std::span(rows, end), output.row_stride);
    }
  }
}

template std::int64_t PaddedBatch::count_signals(std::span<const float>, const BatchOutput<float>&) const;
template std::int64_t PaddedBatch::count_signals(std::span<const double>, const BatchOutput<double>&) const;
template void FilterBank::run(std::span<const float>, const BatchOutput<float>&, const BetweenPieces&);
template void FilterBank::run(std::span<const double>, const BatchOutput<double>&, const BetweenPieces&);

}  // namespace wavebench
