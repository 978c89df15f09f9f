// Which column of a text table holds the signal.
#pragma once

#include <span>
#include <string>

#include "io/text/text_table.h"
#include "system/input_file.h"

namespace wavebench {

/// The column that `wanted` names or numbers or, if that is empty, the only column of numbers that is not a
/// time or an index. Otherwise throws InputError, listing the choices.
std::size_t choose_column(const TextTable& table, const std::string& wanted, const InputFile& file);

/// Whether it holds dates, times or a running index.
bool is_time_column(const TextColumn& column);

/// Whether a column of times or a running index might be called this.
bool is_time_name(const std::string& name);

/// Whether each number among its first cells is greater than the one before.
bool rises(const TextColumn& column);

/// Whether there are three values or more, rising in steps that are equal but for rounding.
bool counts_evenly(std::span<const double> values);

/// "2 'sst'", or "2" for a column without a name.
std::string column_label(const TextTable& table, std::size_t index);

}  // namespace wavebench
