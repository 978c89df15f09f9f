// The verdict of `wavebench accept`, from what its steps left. docs/acceptance.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compare/limit_check.h"
#include "results/result_file.h"
#include "results/validation_file.h"

namespace wavebench {

template <class Result>
struct AcceptanceStep {
  std::optional<Result> result{};
  std::string trouble{};  ///< Why the step has not finished, or "" if it has.
};

struct AcceptanceSteps {
  AcceptanceStep<page::Validation> validation{};
  AcceptanceStep<ResultFile> measurement{};
  AcceptanceStep<LimitCheck> limits{};  ///< Empty if there is no limits file.
  bool is_strict = false;
  bool chose_checks = false;  ///< Whether the user narrowed the validation.
  bool chose_cases = false;
};

/// One question that the machine must answer well. Its texts are not yet escaped.
struct Criterion {
  enum class Topic : std::uint8_t { data, benchmarks, links, limits, findings };
  /// From the best to the worst. One that is `reserved` lets the machine pass, and the verdict says why not
  /// in full.
  enum class State : std::uint8_t { passed, reserved, undecided, failed };

  Topic topic = Topic::data;
  std::string question{};
  State state = State::passed;
  std::string answer{};
  std::string detail{};
  std::vector<std::string> causes{};  ///< Unless it passed: clauses for the headline, with no names in them.
  std::vector<std::string> faults{};  ///< If it failed or is undecided: a line for each thing to look into.
};

struct Acceptance {
  std::vector<Criterion> criteria{};
  std::optional<LimitCheck> limits{};

  /// The worst of the criteria's.
  Criterion::State state() const;
  /// "Passed", "Passed, with reservations", "Undecided" or "Failed".
  std::string verdict() const;
  /// Why, in a sentence or three.
  std::string grounds() const;
};

Acceptance judge_acceptance(const AcceptanceSteps& steps);

/// For a terminal, and safe there. The verdict is the last line.
std::string acceptance_text(const Acceptance& acceptance);

}  // namespace wavebench
