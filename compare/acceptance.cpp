#include "compare/acceptance.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "compare/limit_output.h"
#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/case_id.h"
#include "results/case_summary.h"
#include "results/markup_text.h"
#include "results/survey_figures.h"
#include "results/survey_text.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

using Standing = Criterion::State;
using Topic = Criterion::Topic;

constexpr const char* narrowed_checks = "--mpi-case left out checks";

/// Lowers a criterion to that state, unless it is lower already. Only the causes of its worst state are kept.
void lower(Criterion& item, Standing state, const std::string& answer, const std::string& cause,
           const std::vector<std::string>& faults = {}) {
  item.faults.insert(item.faults.end(), faults.begin(), faults.end());
  if (state < item.state) return;
  if (state > item.state) {
    item.state = state;
    item.answer = answer;
    item.causes.clear();
  }
  item.causes.push_back(cause);
}

bool is_survey(const std::string& name) { return CaseId::parse(name).subject == "links"; }

std::vector<UntimedCase> surveys_or_not(std::vector<UntimedCase> cases, bool wants_surveys) {
  std::erase_if(cases, [&](const UntimedCase& item) { return is_survey(item.name) != wants_surveys; });
  return cases;
}

Criterion data_criterion(const AcceptanceSteps& steps) {
  Criterion item{.topic = Topic::data, .question = "Is the library's data right?", .answer = "Yes"};
  const auto& [validation, trouble] = steps.validation;
  if (!validation) {
    lower(item, Standing::undecided, "Not checked", "the library was not checked", {"validate: " + trouble});
    return item;
  }
  const auto found = std::ranges::find(validation->engines, page::mpi_entry, &page::ValidatedEngine::name);
  const page::ValidatedEngine library = found != validation->engines.end() ? *found : page::ValidatedEngine{};
  item.detail = count_text(library.passed, "check") + " passed, " + std::to_string(library.failed.size()) +
                " failed and " + std::to_string(library.skipped.size()) + " skipped.";
  if (!validation->findings.empty()) item.detail += " A known fault fails no check.";
  if (std::ranges::any_of(library.failed, [](const auto& check) { return check.name.starts_with("MPI_"); }))
    item.detail += " The folder reproducers has a C program for each failed MPI function.";
  if (!library.failed.empty()) {
    lower(item, Standing::failed, "No", count_text(library.failed.size(), "check") + " of the library failed",
          with_reasons(library.failed));
  }
  if (library.passed == 0)
    lower(item, Standing::undecided, "Not checked", "no check of the library passed",
          with_reasons(library.skipped));
  if (steps.chose_checks) lower(item, Standing::reserved, "In part", narrowed_checks);
  if (!library.skipped.empty())
    lower(item, Standing::reserved, "In part",
          count_text(library.skipped.size(), "check") + " could not run");
  // A finding may be wrong data too. Their own criterion gives the cause.
  if (!validation->findings.empty() && item.state == Standing::passed) {
    item.state = Standing::reserved;
    item.answer = "No new fault";
  }
  return item;
}

Criterion benchmarks_criterion(const AcceptanceSteps& steps) {
  Criterion item{.topic = Topic::benchmarks, .question = "Did the benchmarks run?", .answer = "Yes"};
  const auto& [results, trouble] = steps.measurement;
  if (!results || !trouble.empty()) {
    lower(item, Standing::undecided, results ? "Unfinished" : "Not run", "the benchmarks did not finish",
          {"run: " + trouble});
  }
  if (!results) return item;
  std::set<std::string> timed;
  for (const Entry& entry : results->benchmarks) {
    if (!is_survey(entry.name)) timed.insert(entry.name);
  }
  const std::vector<UntimedCase> failed = surveys_or_not(results->failed, false);
  const std::vector<UntimedCase> skipped = surveys_or_not(results->skipped, false);
  item.detail = count_text(timed.size(), "case") + " timed and checked, " + std::to_string(failed.size()) +
                " failed and " + std::to_string(skipped.size()) + " skipped.";
  if (!failed.empty())
    lower(item, Standing::failed, "No", count_text(failed.size(), "benchmark") + " failed",
          with_reasons(failed));
  if (timed.empty())
    lower(item, Standing::undecided, "Not run", "no benchmark was timed", with_reasons(skipped));
  if (std::ranges::any_of(results->benchmarks, is_oversubscribed))
    lower(item, Standing::reserved, "Crowded", "ranks outnumbered processors, which spoils the times");
  if (steps.chose_cases) lower(item, Standing::reserved, "In part", "--filter chose the benchmarks");
  if (!skipped.empty())
    lower(item, Standing::reserved, "In part", count_text(skipped.size(), "benchmark") + " could not run");
  return item;
}

Criterion links_criterion(const AcceptanceSteps& steps) {
  // One link has no other to be compared with.
  constexpr std::size_t least_ends = 3;
  Criterion item{.topic = Topic::links, .question = "Do all links and ranks keep up?", .answer = "Yes"};
  const ResultFile none;
  const ResultFile& results = steps.measurement.result ? *steps.measurement.result : none;
  if (const std::vector<UntimedCase> failed = surveys_or_not(results.failed, true); !failed.empty())
    lower(item, Standing::failed, "No", "the survey of links failed", with_reasons(failed));
  if (results.surveys.empty() || results.is_partial()) {
    lower(item, Standing::undecided, "Not measured", "the links were not surveyed",
          with_reasons(surveys_or_not(results.skipped, true)));
  }
  if (results.surveys.empty()) return item;
  if (const std::vector<std::string> slow = outlier_sentences(results); !slow.empty()) {
    lower(item, Standing::failed, "No",
          slow.size() == 1 ? "a link, rank or node is slow"
                           : std::to_string(slow.size()) + " links, ranks or nodes are slow",
          slow);
  }
  const Survey& first = results.surveys.front();
  const std::size_t ends = first.by_node ? first.hosts.size() : first.nodes.size();
  item.detail = "Measured " + count_text(ends * (ends - 1) / 2, "link") + " and " +
                count_text(first.nodes.size(), "rank") + ", on " + count_text(first.hosts.size(), "node") +
                ".";
  if (ends < least_ends)
    lower(item, Standing::reserved, "Not compared", "one link has no other to be compared with");
  if (first.hosts.size() == 1) lower(item, Standing::reserved, "On one node", "no network was measured");
  for (const Survey& survey : results.surveys) {
    if (survey.unlisted > 0)
      lower(item, Standing::undecided, "Cannot tell", "too many links looked slow", {unlisted_text(survey)});
  }
  const auto has_passing_outlier = [](const Survey& survey) { return !survey.outliers.empty(); };
  if (std::ranges::any_of(results.surveys, has_passing_outlier))
    lower(item, Standing::reserved, "Mostly", "a link or rank was slow in a minority of launches");
  return item;
}

Criterion limits_criterion(const AcceptanceSteps& steps) {
  Criterion item{.topic = Topic::limits, .question = "Is it within its limits?", .answer = "Yes"};
  const auto& [check, trouble] = steps.limits;
  if (!trouble.empty()) {
    lower(item, Standing::undecided, "Not applied", "the limits were not applied", {"limits: " + trouble});
  } else if (!check) {
    lower(item, Standing::reserved, "No limits", "no limits were applied");
    item.detail = "No time was held to a limit, so a machine that is slow all over would pass.";
  } else {
    const std::string line = headline(*check);
    item.detail = line.substr(line.find(": ") + 2);
    if (outcome(*check) == GateOutcome::failed) {
      const std::vector<std::string> faults = limit_faults(*check);
      lower(item, Standing::failed, "No", count_text(faults.size(), "limit") + " not met", faults);
    }
    if (outcome(*check) == GateOutcome::undecided)
      lower(item, Standing::undecided, "Not applied", "the limits decided nothing");
    if (!check->uncovered.empty())
      lower(item, Standing::reserved, "In part",
            count_text(check->uncovered.size(), "case") + " had no limit");
  }
  return item;
}

Criterion findings_criterion(const AcceptanceSteps& steps) {
  Criterion item{
      .topic = Topic::findings, .question = "Has the library known faults?", .answer = "None found"};
  ResultFile all;
  if (steps.validation.result) {
    for (const auto& [name, detail] : steps.validation.result->findings)
      all.findings.push_back({name, detail});
  } else {
    lower(item, Standing::undecided, "Not checked", "the library was not checked");
  }
  if (steps.measurement.result) all.merge({.findings = steps.measurement.result->findings}, 0);
  if (all.findings.empty()) {
    if (steps.chose_checks) lower(item, Standing::reserved, "None so far", narrowed_checks);
    return item;
  }
  const std::string count = count_text(all.findings.size(), "finding");
  const auto line = [](const PlatformFinding& found) { return found.name + ": " + found.detail; };
  if (steps.is_strict) {
    lower(item, Standing::failed, count, count + " under --strict", texts_of(all.findings, line));
    item.detail = "With --strict, each one fails the machine.";
  } else {
    lower(item, Standing::reserved, count, "the library has " + count);
    item.detail = "A finding may harm your programs, and fails the machine only with --strict.";
  }
  return item;
}

/// Each once.
std::string causes_in(const Acceptance& acceptance, Standing state) {
  std::vector<std::string> causes;
  for (const Criterion& item : acceptance.criteria) {
    for (const std::string& cause : item.causes) {
      if (item.state == state && std::ranges::count(causes, cause) == 0) causes.push_back(cause);
    }
  }
  return join(causes, "; ");
}

}  // namespace

Standing Acceptance::state() const { return std::ranges::max(criteria, {}, &Criterion::state).state; }

std::string Acceptance::verdict() const {
  return std::array{"Passed", "Passed, with reservations", "Undecided", "Failed"}.at(
      static_cast<std::size_t>(state()));
}

std::string Acceptance::grounds() const {
  if (state() == Standing::passed)
    return "the data is right, no link or rank is slow, and every limit is met.";
  std::string text = causes_in(*this, state()) + ".";
  const auto add = [&](Standing lesser, const char* title) {
    if (const std::string causes = causes_in(*this, lesser); lesser < state() && !causes.empty())
      text += title + causes + ".";
  };
  add(Standing::undecided, " Undecided: ");
  add(Standing::reserved, " Reservations: ");
  return text;
}

Acceptance judge_acceptance(const AcceptanceSteps& steps) {
  return {{data_criterion(steps), benchmarks_criterion(steps), links_criterion(steps),
           limits_criterion(steps), findings_criterion(steps)},
          steps.limits.result};
}

std::string acceptance_text(const Acceptance& acceptance) {
  constexpr std::size_t most_faults = 10;
  const auto longer = [](const Criterion& item) { return item.question.size(); };
  const std::size_t width = longer(std::ranges::max(acceptance.criteria, {}, longer)) + 2;
  std::string text;
  for (const Criterion& item : acceptance.criteria) {
    text += item.question + std::string(width - item.question.size(), ' ') + item.answer +
            (item.detail.empty() ? "" : ". " + item.detail) + "\n";
    for (std::size_t i = 0; i < std::min(item.faults.size(), most_faults); ++i)
      text += "  " + plain_text(item.faults[i]) + "\n";
    if (item.faults.size() > most_faults)
      text += "  and " + std::to_string(item.faults.size() - most_faults) + " more\n";
  }
  return text + "\n" + acceptance.verdict() + ": " + acceptance.grounds() + "\n";
}

}  // namespace wavebench
