#include "cli/mpi_validation.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include "cli/mpi_job.h"
#include "core/text.h"
#include "launch/sweep_tally.h"
#include "mpi/job.h"
#include "system/child_process.h"
#include "system/output_file.h"
#include "system/stopped.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::sweep::SweepPlan;

// Each leaves room for a sanitizer on a machine several times slower than usual. A large job's first
// collectives must also connect its ranks.
constexpr double job_seconds = 120;
constexpr double call_seconds = 10;
constexpr int ranks_per_extra_second = 20;

double parse_duration(const std::string& text) {
  constexpr std::string_view units = "smhd";
  constexpr std::array unit_seconds{1, 60, 3600, 86400};
  const std::size_t unit = text.empty() ? units.npos : units.find(text.back());
  const double seconds = unit == units.npos
                             ? parse_number(text).value_or(0)
                             : parse_number(text.substr(0, text.size() - 1)).value_or(0) * unit_seconds[unit];
  if (!(seconds > 0 && seconds <= 365 * unit_seconds.back()))
    throw InputError("--soak takes a time of up to a year, such as 90, 90s, 15m, 8h or 2d, not " +
                     quote(text));
  return seconds;
}

/// Gathers a job's reports.
struct Tally {
  void add(const ChildMessage& report) {
    CaseNote note{report.word(0), std::string(trim(report.word(1)))};
    std::ranges::replace_if(
        note.reason, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    if (report.kind == "job") {
      result.ranks = static_cast<int>(report.number(0));
      result.nodes = static_cast<int>(report.number(1));
      result.library = report.word(2);
    }
    if (report.kind == "field") result.job[report.word(0)] = report.word(1);
    if (report.kind == "passed") ++result.passed;
    if (report.kind == "failed") result.failed.push_back(note);
    if (report.kind == "skipped") result.skipped.push_back(note);
    if (report.kind == "found") result.findings.push_back(note);
    if (report.kind != "found") unfinished = report.kind == "began" ? note.name : "";
  }

  PlatformResult result{.library = mpi::library_version()};
  std::string unfinished;
};

void launch_sweep(const std::vector<std::string>& launcher, SweepTally& tally) {
  // The ranks' watchdogs come first. This limit is for a job that cannot start, or cannot speak.
  const double limit = tally.plan().patience_seconds + job_seconds / 2;
  ProcessOutcome outcome;
  do {
    outcome = run_process(sweep_job(launcher, tally.plan()), limit, {}, {}, {},
                          [&](const ChildMessage& message) { tally.hear(message); });
  } while (tally.end_job(outcome.exit_status == exit_ok ? std::nullopt
                                                        : std::optional(outcome.what_happened(limit))));
}

PlatformResult launch_checks(const std::vector<std::string>& launcher, int ranks,
                             const std::vector<std::string>& filters, double timeout_seconds) {
  const ProcessOutcome outcome = run_process(own_checks_job(launcher, ranks, filters), timeout_seconds);

  Tally tally;
  for (const ChildMessage& report : messages_in(outcome.output)) tally.add(report);
  if (outcome.exit_status != exit_ok || tally.result.ranks == 0 || !tally.unfinished.empty()) {
    tally.result.failed.push_back({tally.unfinished.empty() ? "mpi/job" : tally.unfinished,
                                   "the job " + outcome.what_happened(timeout_seconds)});
  }
  return tally.result;
}

}  // namespace

MpiValidation::MpiValidation(CommandLine& line, MpiValidationEvents events)
    : launcher_(line), events_(std::move(events)) {
  const auto choose = [this](const std::string& text) {
    if (text != "on" && text != "off" && text != "only")
      throw InputError("--mpi takes on, off or only, not " + quote(text));
    choice_ = text;
  };
  line.option_with("--mpi", "on|off|only", choose, "Whether to check the MPI library")
      .shows_default("on; off with --engine, --variant or --case");
  line.flag("--strict", strict_, "Fails on a finding too: a known bug or limit of the MPI library");
  line.option("--mpi-case", "TEXT", filters_,
              "Only the MPI checks with this text in their names; may be repeated");
  line.option_with(
      "--soak", "DURATION", [this](const std::string& text) { soak_seconds_ = parse_duration(text); },
      "Goes on sweeping MPI with new seeds for this long, such as 15m or 8h");
  line.option("--reproducers", "DIR", reproducers_, "Writes a C program there for each MPI fault");
  line.option("--scratch", "DIR", scratch_, "Where to try MPI-IO. All ranks must share it")
      .shows_default("the temporary folder");
}

SweepPlan MpiValidation::first_plan(std::uint64_t seed, double patience_seconds) const {
  for (const std::string& text : filters_) {
    if (text.empty() || (!has_own_checks({text}) && !mpi::sweep::has_case_named(text)))
      throw InputError("--mpi-case " + quote(text) +
                       " is in no check's name: those are like MPI_Reduce/0012 and mpi/lock/mcs");
  }
  const auto require_folder = [](const char* flag, const std::string& folder) {
    if (access((folder + "/.").c_str(), W_OK) != 0 || folder.empty())
      throw InputError(std::string(flag) + ' ' + quote(folder) + " is not a folder that can be written to");
  };
  if (scratch_) require_folder("--scratch", *scratch_);
  if (std::error_code told_below; reproducers_) {
    std::filesystem::create_directories(*reproducers_, told_below);
    require_folder("--reproducers", *reproducers_);
  }
  return {.seed = seed,
          .soak_seconds = soak_seconds_.value_or(0),
          .patience_seconds = patience_seconds,
          .filters = filters_,
          .scratch = std::filesystem::absolute(scratch_ ? *scratch_ : temporary_folder()).string()};
}

// A child takes this rank's place in the job. MPI_Init may start CUDA, which would then be lost to the
// engines, since they run in forks of this process.
PlatformResult MpiValidation::check_in_this_job(const std::optional<SweepPlan>& plan) {
  const auto take_part = [&](const MessageSink& send) {
    mpi::run_job([&](const Communicator& world) {
      if (world.is_root()) send({"root"});
      if (plan) run_own_checks(world, filters_, send);
      if (plan) mpi::sweep::run_sweep(*plan, send);
      return exit_ok;
    });
  };
  Tally tally;
  SweepTally sweep(plan.value_or(SweepPlan{}));
  early_exit_ = exit_ok;
  const auto hear = [&](const ChildMessage& report) {
    if (report.kind == "root") early_exit_.reset();  // Only rank 0 goes on.
    tally.add(report);
    sweep.hear(report);
  };
  if (const auto death = run_forked(take_part, hear)) {
    // The other ranks wait until this one exits, which makes the launcher end them.
    std::cerr << "wavebench: this rank of the MPI job " + *death + sweep.own_ending() + '\n';
    early_exit_ = exit_failed;
  }
  if (!early_exit_) sweep.finish(tally.result, reproducers_.value_or(""));
  return tally.result;
}

PlatformResult MpiValidation::check_in_new_jobs(const SweepPlan& plan, double timeout_seconds) const {
  std::optional<std::string> obstacle = launcher_.missing_library();
  if (!obstacle) obstacle = launcher_.tried(timeout_seconds).obstacle;
  if (obstacle && (launcher_.is_named() || excludes_engines() || strict_)) throw Unavailable(*obstacle);
  if (obstacle) return {.library = mpi::library_version(), .skipped = {{"mpi", *obstacle}}};

  const std::vector<std::string>& launcher = launcher_.tried(timeout_seconds).command;
  const DeferredSignals until_the_folder_is_removed;
  SweepTally sweep(plan);
  PlatformResult result{.library = mpi::library_version()};
  const auto finish = [&] {
    result.job["mpi_launcher"] = join(launcher, " ");
    result.is_strict = strict_;
    sweep.finish(result, reproducers_.value_or(""));
  };
  try {
    if (filters_.empty() || std::ranges::any_of(filters_, mpi::sweep::has_case_named))
      launch_sweep(launcher, sweep);
    // Our own checks may well meet the same hang.
    if (has_own_checks(filters_))
      result = launch_checks(
          launcher, launcher_.ranks(), filters_,
          sweep.has_hung() ? std::min(timeout_seconds, 2 * plan.patience_seconds) : timeout_seconds);
  } catch (const Stopped& stop) {
    result.skipped.push_back({"mpi", std::string("the checks did not finish: ") + stop.what()});
    finish();
    if (result.verdict() == Verdict::failed) events_.is_cut_short(result);
    throw;
  }
  finish();
  return result;
}

std::optional<PlatformResult> MpiValidation::run(bool engines_were_chosen, std::uint64_t seed,
                                                 std::optional<double> timeout_seconds) {
  const bool has_own_flags = !filters_.empty() || soak_seconds_ || reproducers_ || scratch_;
  if (choice_ == "off" && has_own_flags)
    throw InputError("--mpi-case, --soak, --reproducers and --scratch make no sense with --mpi off");
  const bool is_wanted =
      choice_ ? choice_ != "off" : !engines_were_chosen || strict_ || launcher_.given() || has_own_flags;
  const std::optional<mpi::Launch> launch = mpi::find_launch();
  const bool is_in_job = launch && launch->has_company() && !launcher_.given();
  const int extra_seconds = (is_in_job ? launch->size : launcher_.ranks()) / ranks_per_extra_second;
  std::optional<SweepPlan> plan;
  if (is_wanted) plan = first_plan(seed, timeout_seconds.value_or(call_seconds + extra_seconds));
  events_.begins();
  PlatformResult result;
  if (is_in_job) {
    result = check_in_this_job(plan);
  } else if (plan) {
    result = check_in_new_jobs(*plan, timeout_seconds.value_or(job_seconds));
  }
  result.is_strict = strict_;
  return is_wanted ? std::optional(result) : std::nullopt;
}

}  // namespace wavebench
