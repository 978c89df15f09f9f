// Why results in which nothing failed may still not earn a plain "Yes".
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/run.h"

namespace wavebench::page {

struct Doubt {
  std::string answer;  ///< Stands in place of "Yes".
  std::string title;   ///< Of its warning.
  std::string detail;
  std::string section;  ///< The id of the section that has the evidence.
};

/// The gravest first.
std::vector<Doubt> find_doubts(const Run& run, std::span<const Validation> validations);

/// Those about the cases that one entry of `validation` passed.
std::vector<Doubt> doubts_about(const ValidatedEngine& engine, const Validation& validation);

/// The entries of all the files.
std::vector<ValidatedEngine> all_engines(std::span<const Validation> validations);

/// Each finding's detail by its name, from all the files.
Groups<std::string> all_findings(const Run& run, std::span<const Validation> validations);

}  // namespace wavebench::page
