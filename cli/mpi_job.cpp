#include "cli/mpi_job.h"

#include <algorithm>
#include <filesystem>

#include "core/text.h"
#include "mpi/checks/library_checks.h"
#include "mpi/checks/probes.h"
#include "mpi/job.h"
#include "mpi/job_record.h"
#include "mpi/placement.h"
#include "system/exit_status.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::sweep::SweepPlan;

constexpr std::string_view sweep_word = "sweep";
constexpr const char* probes_name = "mpi/probes";

bool is_chosen(const std::string& name, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& text) {
           return name.find(text) != std::string::npos;
         });
}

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

std::vector<std::string> job_with(std::vector<std::string> launcher,
                                  const std::vector<std::string>& arguments) {
  for (const std::string& word : job_command()) launcher.push_back(word);
  launcher.insert(launcher.end(), arguments.begin(), arguments.end());
  return launcher;
}

/// The inverse of sweep_job.
SweepPlan plan_from(const std::vector<std::string>& words) {
  SweepPlan plan{.seed = std::stoull(words.at(1)),
                 .first_position = std::stoll(words.at(2)),
                 .end_position = std::stoll(words.at(3)),
                 .soak_seconds = parse_number(words.at(4)).value_or(0),
                 .patience_seconds = parse_number(words.at(5)).value_or(0),
                 .isolated_bug = words.at(6) == "none" ? "" : words.at(6),
                 .scratch = words.at(7)};
  const auto only = std::find(words.begin() + 8, words.end(), "only");
  plan.avoided.assign(words.begin() + 8, only);
  if (only != words.end()) plan.filters.assign(only + 1, words.end());
  return plan;
}

}  // namespace

// No word is empty, since a launcher might drop it.
std::vector<std::string> sweep_job(const std::vector<std::string>& launcher, const SweepPlan& plan) {
  std::vector<std::string> words{std::string(sweep_word),
                                 std::to_string(plan.seed),
                                 std::to_string(plan.first_position),
                                 std::to_string(plan.end_position),
                                 format_number(plan.soak_seconds),
                                 format_number(plan.patience_seconds),
                                 plan.isolated_bug.empty() ? "none" : plan.isolated_bug,
                                 plan.scratch};
  words.insert(words.end(), plan.avoided.begin(), plan.avoided.end());
  words.emplace_back("only");
  words.insert(words.end(), plan.filters.begin(), plan.filters.end());
  return job_with(launcher, words);
}

std::vector<std::string> own_checks_job(const std::vector<std::string>& launcher, int ranks,
                                        std::vector<std::string> filters) {
  filters.insert(filters.begin(), std::to_string(ranks));
  return job_with(launcher, filters);
}

bool has_own_checks(const std::vector<std::string>& filters) {
  return is_chosen(probes_name, filters) ||
         std::ranges::any_of(mpi::library_checks(),
                             [&](const auto& check) { return is_chosen(check.name, filters); });
}

void run_own_checks(const Communicator& world, const std::vector<std::string>& filters,
                    const MessageSink& send) {
  const MessageSink report = [&](const ChildMessage& message) {
    if (world.is_root()) send(message);
  };
  report({"job", {std::to_string(world.size()), std::to_string(count_nodes(world)), mpi::library_version()}});
  for (const mpi::LibraryCheck& check : mpi::library_checks()) {
    if (is_chosen(check.name, filters)) try_check(world, check, report);
  }
  const auto probe = [&](const Communicator&) {
    for (const mpi::Finding& found : probe_platform(world, job_command()))
      report({"found", {found.name, found.detail}});
  };
  if (is_chosen(probes_name, filters)) try_check(world, {probes_name, probe}, report);
  for (const auto& [name, value] : record_job(world).fields()) report({"field", {name, value}});
}

int mpi_job_main(const std::vector<std::string>& arguments) {
  // The sweep needs none of our own classes, whose calls might be the faulty ones.
  if (!arguments.empty() && arguments[0] == sweep_word) {
    mpi::sweep::run_sweep(plan_from(arguments), print_message);
    return exit_ok;
  }
  const auto body = [&](const Communicator& world) {
    if (answer_spawn_probe(world)) return exit_ok;
    if (!arguments.empty()) require_ranks(world, static_cast<int>(parse_number(arguments[0]).value_or(0)));
    run_own_checks(world, {arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end()}, print_message);
    return exit_ok;
  };
  return mpi::run_job(body, mpi::Start::always);
}

}  // namespace wavebench
