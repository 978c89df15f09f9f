// Results as plain text.
#pragma once

#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

/// The machine, a row for each timed case, and what was skipped or failed and why.
std::string result_table(const ResultFile& results);

/// Lines of cells in columns, the first aligned left and the others right.
std::string align_columns(const std::vector<std::vector<std::string>>& rows);

/// Three significant digits in the unit that suits: "13.2 ms".
std::string format_seconds(double seconds);

/// Three significant digits with an SI prefix: "41.0 GB/s" for 4.1e10 and "B/s".
std::string format_rate(double value, std::string_view unit);

}  // namespace wavebench
