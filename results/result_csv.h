// Result files as one table, for a spreadsheet or a data frame.
#pragma once

#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

struct CsvSource {
  std::string file{};
  std::string commit{};
  const ResultFile* results = nullptr;
};

/// A row for each case of each file, and a column for each counter and label. A failed or skipped case has
/// its reason, and no numbers.
std::string results_csv(const std::vector<CsvSource>& sources);

}  // namespace wavebench
