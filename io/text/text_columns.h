// Which columns of a text table hold the signal, and which its time.
#pragma once

#include "io/signal_file.h"
#include "io/text/text_table.h"

namespace wavebench {

using Indices = std::vector<std::size_t>;

struct ColumnRoles {
  Indices samples;       ///< Never empty.
  Indices time;          ///< Those that spell it, such as a date and an hour, or a year and a month.
  Indices labels;        ///< Words, which may tell one series from another.
  double time_unit = 0;  ///< The seconds in a time that is a plain number, or 0 if the column does not say.
  std::string time_advice{};  ///< For when the times give trouble, if other columns might have been meant.
};

/// Notes its choice. Throws InputError, listing the candidates, unless the options or the table leave only
/// one.
ColumnRoles choose_columns(const TextTable& table, const SignalOptions& options, const InputFile& file,
                           std::vector<std::string>& notes);

/// Whether each is greater than the one before.
bool rises(const std::vector<double>& numbers);

/// The cells of those columns, with a space between.
std::string joined_cells(const Cells& row, const Indices& columns);

}  // namespace wavebench
