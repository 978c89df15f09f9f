// Result files, as a report for people. docs/reports.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/acceptance.h"
#include "compare/comparison.h"
#include "report/document.h"
#include "results/result_file.h"
#include "results/validation_file.h"

namespace wavebench::page {

struct Source {
  std::string name;
  ResultFile results;
};

struct ReportInput {
  std::vector<Source>
      sources{};  ///< Oldest first. The report is about the last, and compares it with the rest.
  std::vector<Validation> validations{};
  bool merge = false;  ///< The sources are instead parts of one run.
  CompareOptions comparison{};
  bool by_date = false;                    ///< Whether the sources were sorted by their dates.
  std::optional<Acceptance> acceptance{};  ///< The verdict on them, which then leads the report.
};

Document make_report(const ReportInput& input);

}  // namespace wavebench::page
