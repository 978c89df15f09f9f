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

/// "name: reason" for each.
std::vector<std::string> with_reasons(const std::vector<UntimedCase>& cases);

/// The title, the lines indented under it, and a blank line. Nothing if there are no lines.
std::string terminal_list(const std::string& title, const std::vector<std::string>& lines);

/// Three significant digits in the unit that suits: "13.2 ms".
std::string format_seconds(double seconds);

/// Three significant digits with an SI prefix: "41.0 GB/s" for 4.1e10 and "B/s".
std::string format_rate(double value, std::string_view unit);

}  // namespace wavebench
