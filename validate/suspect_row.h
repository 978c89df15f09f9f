// One row of a wrong output: what is wrong in it, and which models account for it.
#pragma once

#include <cstdint>
#include <optional>

#include "validate/accuracy_rule.h"
#include "validate/period_finder.h"
#include "validate/row_model.h"
#include "validate/stored_output.h"

namespace wavebench {

/// Counts of a row's samples. A wrong one exceeds the rule's limit on the largest error.
struct Census {
  double error_ratio = 0;
  std::int64_t worst = 0;  ///< The sample with the largest error.
  std::int64_t wrong = 0;
  std::int64_t not_finite = 0;
  std::int64_t wrong_zeros = 0;
  std::int64_t head = 0;  ///< Every wrong sample is among the first `head` or the last `tail`.
  std::int64_t tail = 0;
};

/// Works a tile at a time, so that no row is ever held whole.
class SuspectRow {
 public:
  /// Takes the census. Keeps a reference to `output`, whose bank is `rounded` in its precision.
  SuspectRow(const StoredOutput& output, const MaskBank& rounded, const AccuracyRule& rule,
             std::int64_t index);

  std::int64_t index() const { return index_; }
  const MaskBank& mask() const { return mask_; }
  const Census& census() const { return census_; }
  const PeriodFinder& periods() const { return periods_; }

  /// Whether the whole row meets the rule with the model as its truth. The samples that a short shift brings
  /// in from outside the signal are left out, since programs fill them in many ways.
  bool fits(const RowModel& model) const;
  /// As fits(), for the worst sample alone, which costs one direct sum.
  bool fits_worst_sample(const RowModel& model) const;
  /// The model with the shift or the gain, or both, that suit a loud stretch of the row best. It has still to
  /// pass fits(). Nothing if that stretch is too faint to tell one model from another.
  std::optional<RowModel> adjusted(RowModel model, bool find_shift, bool find_gain) const;
  /// Whether every value is the right one, rounded to so many significant bits.
  bool is_rounded_to(int bits) const;

 private:
  // Both are in units of the rule's limit, which also keeps their squares from overflowing.
  Samples actual(SampleRange part) const;
  Samples predicted(const RowModel& model, SampleRange part) const;

  void take_census();
  void choose_probe();
  double error_ratio(const RowModel& model, SampleRange part) const;
  double ratio_of(double largest_square, double squares, std::int64_t samples) const;
  SampleRange compared_range(const RowModel& model) const;
  std::int64_t best_shift(const RowModel& model, bool any_gain) const;

  const StoredOutput* output_;
  std::int64_t index_;
  MaskBank mask_;
  double limit_;
  double rms_limit_;  ///< In units of limit_.
  Census census_;
  PeriodFinder periods_;
  SampleRange probe_;
};

}  // namespace wavebench
