// The banks, signals and buffer layouts that every engine must get right.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/batch_engine.h"

namespace wavebench {

enum class SignalKind { noise, offset_noise, impulses, chirp, zeros };

/// One call of the engine.
struct ConformanceRun {
  SampleRange range;  ///< Of columns.
  /// Multiplies the case's signal, so that no run has the input of the one before. It is plus or minus a
  /// power of two, which scales the truth exactly.
  double gain = 1;
  /// Aligned buffers with each row after the last, or else unaligned ones with gaps between the rows.
  bool aligned = true;
  /// Whether the output starts as finite values of a result's size, or else as NaN.
  bool starts_as_junk = false;
  /// Whether the input is other noise in place of the case's signal, which shows what an engine keeps from
  /// one run to the next.
  bool has_other_signal = false;
};

/// One plan, and the runs made with it in turn.
struct ConformanceCase {
  std::string name;
  MaskBank bank;
  std::int64_t samples = 0;
  SignalKind signal_kind = SignalKind::noise;
  double amplitude = 1;
  std::uint64_t seed = 0;
  /// The first run's range holds those of the others.
  std::vector<ConformanceRun> runs{};
  /// Megabytes of output: too much to keep the truth of, or to repeat for each thread count.
  bool is_large = false;
  Reduction reduction{};
  /// Every second one is far fainter, which shows rounding errors that pass from one to another.
  std::int64_t signals = 1;

  /// The signals end to end, rounded to `precision`.
  std::vector<double> signal(Precision precision) const;
  /// The same case on the signal of the runs that have another.
  ConformanceCase on_other_signal() const;
  /// Of all the runs, for an engine that applies every tap to every sample.
  double multiply_adds(bool has_whole_rows = false) const;
  /// False for a case that a direct sum would take too long over, if that is how the engine works.
  bool suits(bool cost_per_tap, bool has_whole_rows = false) const;
};

/// Every case, with real masks and again with complex ones. Amplitudes depend on the precision's range.
std::vector<ConformanceCase> conformance_cases(Precision precision, std::uint64_t seed);

}  // namespace wavebench
