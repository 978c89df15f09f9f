// Turns the cells of one column into samples. They must all have one decimal mark and one unit.
#pragma once

#include "io/signal_file.h"
#include "io/text/text_table.h"

namespace wavebench {

class SampleParser {
 public:
  SampleParser(const TextTable& table, std::size_t column, char delimiter, const SignalOptions& options,
               const InputFile& file);

  /// NaN for a missing sample that is to be filled. Throws InputError, with the line, for any other fault.
  double sample(const Cells& row, std::int64_t line);
  /// Refuses or notes a column whose numbers, to the last, might all have the other decimal mark.
  void finish(std::vector<std::string>& notes) const;

 private:
  struct Example {
    std::string cell;
    std::int64_t line;
  };

  std::optional<double> number(std::string_view text, std::int64_t line);
  void check_unit(std::string_view unit, std::string_view cell, std::int64_t line);
  [[noreturn]] void refuse(std::int64_t line, const std::string& problem) const;

  std::size_t column_;
  std::optional<std::size_t> unit_column_;
  const InputFile& file_;
  Fill fill_;
  std::vector<double> missing_;
  std::optional<char> mark_;
  std::optional<Example> doubtful_;  ///< The first, such as 1.234, that was read before the mark was known.
  bool has_thousands_;               ///< Whether that may well be a thousand.
  bool is_sure_of_hundreds_;         ///< Whether 987 beside it is enough for that.
  double hundreds_ = 0;              ///< The largest such number,
  double largest_doubtful_ = 0;      ///< and the largest doubtful one, as a fraction.
  bool has_dotted_dates_;            ///< As where points set thousands apart.
  std::string unit_;
  std::optional<Example> first_;
};

}  // namespace wavebench
