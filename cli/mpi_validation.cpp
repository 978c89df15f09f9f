#include "cli/mpi_validation.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <sstream>

#include "core/text.h"
#include "mpi/checks/library_checks.h"
#include "mpi/checks/probes.h"
#include "mpi/job.h"
#include "mpi/placement.h"
#include "system/child_process.h"
#include "system/machine_trouble.h"
#include "validate/isolated_conformance.h"

namespace wavebench {
namespace {

using mpi::Communicator;

// The job reports in lines of this tag, an event, a name and a text, between tabs. Libraries print other
// lines.
constexpr std::string_view tag = "wavebench-mpi";

using Report = std::function<void(std::string_view event, const std::string& name, const std::string& text)>;

std::vector<std::string> job_command() {
  return {std::filesystem::read_symlink("/proc/self/exe").string(), std::string(mpi_job_command)};
}

void attempt(const Communicator& world, const mpi::LibraryCheck& check, const Report& report) {
  report("began", check.name, "");
  try {
    check.run(world);
    report("passed", check.name, "");
  } catch (const Error& error) {
    if (!mpi::is_in_step(error, world)) throw;
    report(dynamic_cast<const Unavailable*>(&error) != nullptr ? "skipped" : "failed", check.name,
           error.what());
  }
}

/// Rank 0 writes the reports to `out`.
void run_checks(const Communicator& world, std::ostream& out) {
  const Report report = [&](std::string_view event, const std::string& name, std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    if (world.is_root()) out << tag << '\t' << event << '\t' << name << '\t' << text << '\n' << std::flush;
  };
  report("job", std::to_string(world.size()), std::to_string(count_nodes(world)));
  for (const mpi::LibraryCheck& check : mpi::library_checks()) attempt(world, check, report);
  const auto probe = [&](const Communicator&) {
    for (const mpi::Finding& found : probe_platform(world, job_command()))
      report("found", found.name, found.detail);
  };
  attempt(world, {"mpi/probes", probe}, report);
}

/// Gathers a job's reports.
struct Tally {
  explicit Tally(std::string_view output) {
    for (const std::string_view line : split(output, '\n')) {
      // A launcher may put the rank before each line.
      const auto fields = split(line.substr(std::min(line.size(), line.find(tag))), '\t');
      if (fields.size() == 4) add(fields[1], std::string(fields[2]), std::string(trim(fields[3])));
    }
  }

  void add(std::string_view event, const std::string& name, const std::string& text) {
    if (event == "job") {
      result.ranks = static_cast<int>(parse_number(name).value_or(0));
      result.nodes = static_cast<int>(parse_number(text).value_or(0));
    }
    if (event == "passed") ++result.passed;
    if (event == "failed") result.failed.push_back({name, text});
    if (event == "skipped") result.skipped.push_back({name, text});
    if (event == "found") result.findings.push_back({name, text});
    if (event != "found") unfinished = event == "began" ? name : "";
  }

  PlatformResult result;
  std::string unfinished;
};

PlatformResult launch_checks(std::vector<std::string> command, int ranks, double timeout_seconds) {
  for (const std::string& word : job_command()) command.push_back(word);
  command.push_back(std::to_string(ranks));
  const ProcessOutcome outcome = run_process(command, timeout_seconds);

  Tally tally(outcome.output);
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
    run_checks(world, std::cout);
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
  const auto take_part = [is_wanted] {
    std::ostringstream reports;
    mpi::run_job([&](const Communicator& world) {
      if (world.is_root()) reports << '\n';  // So that only rank 0 has an answer, even with no checks.
      if (is_wanted) run_checks(world, reports);
      return exit_ok;
    });
    return reports.str();
  };
  try {
    const std::string reports = ask_in_child("this rank of the MPI job", take_part);
    if (reports.empty()) early_exit_ = exit_ok;
    return Tally(reports).result;
  } catch (const ChildDied& error) {
    // The other ranks wait until this one exits, which makes the launcher end them.
    std::cerr << "wavebench: " << message_of(error) << '\n';
    early_exit_ = exit_failed;
    return {};
  }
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
