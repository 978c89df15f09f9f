// Which column of a text table holds the signal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/text/text_table.h"
#include "system/input_file.h"

namespace wavebench {

/// The column that `wanted` names or numbers or, if that is empty, the only column of numbers that is not a
/// time or an index. Otherwise throws InputError, listing the choices.
std::size_t choose_column(const TextTable& table, const std::string& wanted, const InputFile& file);

/// The columns of numbers that are not clearly times or an index. If there are none, what choose_column
/// takes.
std::vector<std::size_t> choose_all_columns(const TextTable& table, const InputFile& file);

/// "2 'sst', 3 'wind'", shortened if there are many.
std::string column_labels(const TextTable& table, const std::vector<std::size_t>& indices);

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
