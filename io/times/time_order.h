// Puts a table's rows in the order of their times, and reports the gaps and repeats.
#pragma once

#include "io/signal_file.h"

namespace wavebench {

class TimeOrder {
 public:
  /// `unit`: the seconds in a time that is a plain number, or 0 if that is not known.
  explicit TimeOrder(double unit) : unit_(unit) {}

  /// For each row of samples. `label` is its words, if it has any.
  void add(std::string_view time, std::string_view label, std::int64_t line);
  /// Rearranges the samples, adds its notes and sets the times. Returns whether a missing row would have
  /// shown. Throws InputError for several series in one column, unless `options` chose that column.
  bool apply(const SignalOptions& options, const InputFile& file, SignalFile& signal) const;

 private:
  std::string text_of(std::size_t row) const;

  double unit_;
  std::string texts_;  ///< A line for each row.
  std::vector<std::int64_t> lines_;
  std::vector<std::uint32_t> labels_;  ///< Hashed.
};

}  // namespace wavebench
