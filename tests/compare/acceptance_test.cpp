#include "compare/acceptance.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace wavebench {
namespace {

using testing::HasSubstr;

void hold_to(AcceptanceSteps& steps, double most_seconds) {
  steps.limits.result = check_limits(steps.measurement.result.value_or(ResultFile{}),
                                     {.limits = {{.pattern = CaseFilter("."), .max = most_seconds}}});
}

/// The parts of a good run on three nodes, for a test to spoil.
struct AcceptedRun {
  page::ValidatedEngine library{.name = page::mpi_entry, .passed = 9};
  Survey survey{.name = "mpi/links/ranks:3", .launches = 3, .hosts = {"a", "b", "c"}, .nodes = {0, 1, 2}};
  ResultFile results{.benchmarks = {{.name = "mpi/latency/ranks:3/bytes:8", .real_seconds = 1}}};
  std::vector<UntimedCase> findings{};
  double most_seconds = 2;

  AcceptanceSteps steps() const {
    AcceptanceSteps all{.validation = {page::Validation{.engines = {library}, .findings = findings}},
                        .measurement = {results}};
    if (!survey.hosts.empty()) all.measurement.result->surveys = {survey};
    hold_to(all, most_seconds);
    return all;
  }
};

std::string summary_of(const AcceptanceSteps& steps) { return acceptance_text(judge_acceptance(steps)); }

std::string summary_after(const std::function<void(AcceptedRun&)>& spoil) {
  AcceptedRun run;
  spoil(run);
  return summary_of(run.steps());
}

Outlier slow_link(std::int64_t launches) {
  return {.rank = 0, .peer = 2, .symptoms = {{.value = 9e-6, .usual = 1e-6}}, .launches = launches};
}

TEST(Acceptance, PassesPlainlyOnlyIfNothingIsAmiss) {
  EXPECT_THAT(summary_of(AcceptedRun().steps()), HasSubstr("\nPassed: "));
}

TEST(Acceptance, EachKindOfFaultFailsAndIsNamed) {
  const auto expect = [](const std::string& text, const std::string& cause, const std::string& fault) {
    EXPECT_THAT(text, HasSubstr("\nFailed: " + cause));
    EXPECT_THAT(text, HasSubstr("\n  " + fault));
  };
  expect(summary_after([](AcceptedRun& run) {
           run.library.failed = {{"MPI_Scan", "wrong\x1b"}};
         }),
         "1 check of the library failed", "MPI_Scan: wrong");
  expect(summary_after([](AcceptedRun& run) { run.results.fail("mpi/put/ranks:3", "crashed"); }),
         "1 benchmark failed", "mpi/put/ranks:3: crashed");
  expect(summary_after([](AcceptedRun& run) { run.results.fail("mpi/links/ranks:3", "rank 2 hung"); }),
         "the survey of links failed", "mpi/links/ranks:3: rank 2 hung");
  expect(summary_after([](AcceptedRun& run) { run.survey.outliers = {slow_link(2)}; }),
         "a link, rank or node is slow", "the link between rank 0 on a and rank 2 on c is slow");
  expect(summary_after([](AcceptedRun& run) { run.most_seconds = 0.5; }), "1 limit not met",
         "mpi/latency/ranks:3/bytes:8: real_time is");
}

TEST(Acceptance, FindingsOfEitherStepFailOnlyIfStrict) {
  AcceptedRun run{.findings = {{"mpi/a", "x"}}};
  run.results.findings = {{"mpi/a", "x"}, {"mpi/b", "y"}};
  AcceptanceSteps steps = run.steps();
  EXPECT_THAT(summary_of(steps), HasSubstr("\nPassed, with reservations: the library has 2 findings."));
  steps.is_strict = true;
  EXPECT_THAT(summary_of(steps), HasSubstr("\nFailed: 2 findings under --strict."));
}

TEST(Acceptance, WhatWasNotCheckedOrMeasuredIsUndecided) {
  for (const auto& spoil : std::vector<std::function<void(AcceptedRun&)>>{
           [](AcceptedRun& run) { run.library.passed = 0; }, [](AcceptedRun& run) { run.survey = {}; },
           [](AcceptedRun& run) { run.survey.unlisted = 5; },
           [](AcceptedRun& run) { run.results.context["partial"] = true; },
           [](AcceptedRun& run) { run.results.benchmarks[0].name = run.survey.name; }})
    EXPECT_THAT(summary_after(spoil), HasSubstr("\nUndecided: "));
  EXPECT_THAT(summary_of({}), testing::Not(HasSubstr("Yes")));

  AcceptanceSteps steps = AcceptedRun{.most_seconds = 0.5}.steps();
  steps.validation = {.trouble = "no launcher"};
  EXPECT_THAT(summary_of(steps),
              HasSubstr("\nFailed: 1 limit not met. Undecided: the library was not checked."));
}

TEST(Acceptance, APassSaysWhatItDoesNotCover) {
  const auto expect = [](const std::string& text, const std::string& cause) {
    EXPECT_THAT(text, HasSubstr("\nPassed, with reservations: " + cause));
  };
  AcceptanceSteps steps = AcceptedRun().steps();
  steps.limits = {};
  expect(summary_of(steps), "no limits were applied.");
  steps.chose_checks = steps.chose_cases = true;
  expect(summary_of(steps), "--mpi-case left out checks; --filter chose the benchmarks; no limits");
  expect(summary_after([](AcceptedRun& run) {
           run.library.skipped = {{"MPI_File_open", "why"}};
         }),
         "1 check could not run");
  expect(summary_after([](AcceptedRun& run) { run.survey.outliers = {slow_link(1)}; }),
         "a link or rank was slow in a minority");
  expect(summary_after([](AcceptedRun& run) { run.results.benchmarks[0].labels["oversubscribed"] = "true"; }),
         "ranks outnumbered");
  expect(summary_after([](AcceptedRun& run) {
           run.survey = {.hosts = {"a"}, .nodes = {0, 0}};
         }),
         "one link has no other to be compared with; no network was measured.");
}

}  // namespace
}  // namespace wavebench
