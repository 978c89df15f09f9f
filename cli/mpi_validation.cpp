#include "cli/mpi_validation.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "core/text.h"
#include "mpi/checks/library_checks.h"
#include "mpi/checks/probes.h"
#include "mpi/job.h"
#include "mpi/placement.h"
#include "system/child_process.h"

namespace wavebench {
namespace {

using mpi::Communicator;

std::vector<std::string> job_command() {
  return {std::filesystem::read_symlink("/proc/self/exe").string(), std::string(mpi_job_command)};
}

void try_check(const Communicator& world, const mpi::LibraryCheck& check, const MessageSink& report) {
  report({"began", {check.name}});
  try {
    check.run(world);
    report({"passed", {check.name}});
  } catch (const Error& error) {
    if (!mpi::is_in_step(error, world)) throw;
    report({dynamic_cast<const Unavailable*>(&error) != nullptr ? "skipped" : "failed",
            {check.name, error.what()}});
  }
}

/// Only rank 0 sends reports.
void run_checks(const Communicator& world, const MessageSink& send) {
  const MessageSink report = [&](const ChildMessage& message) {
    if (world.is_root()) send(message);
  };
  report({"job", {std::to_string(world.size()), std::to_string(count_nodes(world))}});
  for (const mpi::LibraryCheck& check : mpi::library_checks()) try_check(world, check, report);
  const auto probe = [&](const Communicator&) {
    for (const mpi::Finding& found : probe_platform(world, job_command()))
      report({"found", {found.name, found.detail}});
  };
  try_check(world, {"mpi/probes", probe}, report);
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
    }
    if (report.kind == "passed") ++result.passed;
    if (report.kind == "failed") result.failed.push_back(note);
    if (report.kind == "skipped") result.skipped.push_back(note);
    if (report.kind == "found") result.findings.push_back(note);
    if (report.kind != "found") unfinished = report.kind == "began" ? note.name : "";
  }

  PlatformResult result;
  std::string unfinished;
};

PlatformResult launch_checks(std::vector<std::string> command, int ranks, double timeout_seconds) {
  for (const std::string& word : job_command()) command.push_back(word);
  command.push_back(std::to_string(ranks));
  const ProcessOutcome outcome = run_process(command, timeout_seconds);

  Tally tally;
  for (const ChildMessage& report : messages_in(outcome.output)) tally.add(report);
  if (outcome.exit_status != exit_ok || tally.result.ranks == 0 || !tally.unfinished.empty()) {
    tally.result.failed.push_back({tally.unfinished.empty() ? "mpi/job" : tally.unfinished,
                                   "the job " + outcome.what_happened(timeout_seconds)});
  }
  return tally.result;
}

void print_notes(std::ostream& out, const std::string& title, const std::vector<CaseNote>& notes) {
  if (!notes.empty()) out << title << '\n';
  for (const CaseNote& note : notes) out << "  " << note.name << ": " << note.reason << '\n';
}

}  // namespace

int mpi_job_main(const std::vector<std::string>& arguments) {
  const auto body = [&](const Communicator& world) {
    if (answer_spawn_probe(world)) return exit_ok;
    if (!arguments.empty()) require_ranks(world, static_cast<int>(parse_number(arguments[0]).value_or(0)));
    run_checks(world, [](const ChildMessage& report) { std::cout << report.line() << std::flush; });
    return exit_ok;
  };
  return mpi::run_job(body, mpi::Start::always);
}

MpiValidation::MpiValidation(CommandLine& line) : launcher_(line) {
  const auto choose = [this](const std::string& text) {
    if (text != "on" && text != "off" && text != "only")
      throw InputError("--mpi takes on, off or only, not " + quote(text));
    choice_ = text;
  };
  line.option_with("--mpi", "on|off|only", choose, "Whether to check the MPI library")
      .shows_default("on; off with --engine, --variant or --case");
  line.flag("--strict", strict_, "Fails on a platform finding too, though wavebench works round it");
}

// A child takes this rank's place in the job. MPI_Init may start CUDA, which would then be lost to the
// engines, since they run in forks of this process.
PlatformResult MpiValidation::check_in_this_job(bool is_wanted) {
  const auto take_part = [is_wanted](const MessageSink& send) {
    mpi::run_job([&](const Communicator& world) {
      if (world.is_root()) send({"root"});
      if (is_wanted) run_checks(world, send);
      return exit_ok;
    });
  };
  Tally tally;
  early_exit_ = exit_ok;
  const auto hear = [&](const ChildMessage& report) {
    early_exit_.reset();  // Only rank 0 hears anything, and it goes on.
    tally.add(report);
  };
  if (const auto death = run_forked(take_part, hear)) {
    // The other ranks wait until this one exits, which makes the launcher end them.
    std::cerr << "wavebench: this rank of the MPI job " + *death + '\n';
    early_exit_ = exit_failed;
  }
  return tally.result;
}

PlatformResult MpiValidation::check_in_new_job(double timeout_seconds) const {
  std::optional<std::string> obstacle = launcher_.missing_library();
  if (!obstacle) {
    const TriedLauncher& tried = launcher_.tried(timeout_seconds);
    if (!tried.obstacle) return launch_checks(tried.command, launcher_.ranks(), timeout_seconds);
    obstacle = tried.obstacle;
  }
  if (launcher_.is_named() || excludes_engines() || strict_) throw Unavailable(*obstacle);
  return {.skipped = {{"mpi", *obstacle}}};
}

std::optional<PlatformResult> MpiValidation::run(bool engines_were_chosen, double timeout_seconds) {
  const bool is_wanted = choice_ ? choice_ != "off" : !engines_were_chosen || strict_ || launcher_.given();
  PlatformResult result;
  if (const auto launch = mpi::find_launch(); launch && launch->has_company() && !launcher_.given()) {
    result = check_in_this_job(is_wanted);
  } else if (is_wanted) {
    result = check_in_new_job(timeout_seconds);
  }
  if (!is_wanted) return std::nullopt;
  result.library = mpi::library_version();
  result.is_strict = strict_;
  return result;
}

void print_platform(std::ostream& out, const PlatformResult& result) {
  out << "MPI";
  if (result.ranks > 0) {
    out << " (" << result.library << ", ranks: " << result.ranks << ", nodes: " << result.nodes << ')';
  }
  out << ": " << result.passed << " passed, " << result.failed.size() << " failed, " << result.skipped.size()
      << " skipped\n";
  if (!result.skipped.empty()) print_notes(out, "Skipped, such as:", {result.skipped.front()});
  print_notes(out, "FAILED:", result.failed);
  print_notes(out,
              result.is_strict ? "Platform findings, which FAIL under --strict:"
                               : "Platform findings, which fail the run only under --strict:",
              result.findings);
}

}  // namespace wavebench
