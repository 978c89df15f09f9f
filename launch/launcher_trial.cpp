#include "launch/launcher_trial.h"

#include <filesystem>
#include <utility>

#include "core/text.h"
#include "mpi/job.h"
#include "system/child_process.h"
#include "system/exit_status.h"

namespace wavebench {
namespace {

ProcessOutcome start_trial(std::vector<std::string> command, double timeout_seconds) {
  command.push_back(std::filesystem::read_symlink("/proc/self/exe").string());
  command.emplace_back(launcher_trial_command);
  return run_process(command, timeout_seconds);
}

/// 0 if no process got as far as to say.
int job_size(const ProcessOutcome& outcome) {
  const std::vector<ChildMessage> sizes = messages_in(outcome.output);
  return sizes.empty() ? 0 : static_cast<int>(sizes.front().number(0));
}

/// Without blank or ruled lines.
std::string on_one_line(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).find_first_not_of('-') != line.npos) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

std::string why_no_job(ProcessOutcome outcome, int ranks, double timeout_seconds) {
  if (const int size = job_size(outcome); size > 0) return mpi::wrong_size_message(ranks, size);
  if (outcome.timed_out) return "it hung, and was killed after " + format_number(timeout_seconds) + " s";
  // A launcher that refuses gives the cause first, where a program that fails gives it last.
  outcome.errors = on_one_line(outcome.errors);
  return "it " + outcome.what_happened(timeout_seconds);
}

}  // namespace

int launcher_trial_main() {
  mpi::detail::visit_library([](int ranks) { print_message({"ranks", {std::to_string(ranks)}}); });
  return exit_ok;
}

std::optional<std::string> missing_launcher(const std::vector<std::string>& command) {
  if (mpi::find_program(command.front())) return std::nullopt;
  return "there is no MPI launcher " + quote(command.front()) + ": name one with --launcher";
}

TriedLauncher try_launcher(const std::vector<std::string>& command, int ranks, double timeout_seconds) {
  if (std::optional<std::string> reason = missing_launcher(command)) return {command, std::move(reason)};
  std::vector<std::string> used = with_binding(command);
  ProcessOutcome outcome = start_trial(used, timeout_seconds);
  // A system may not allow binding, and a site's script round the launcher may have chosen one already.
  if (used != command && job_size(outcome) == 0 && !outcome.timed_out) {
    used = command;
    outcome = start_trial(used, timeout_seconds);
  }
  if (job_size(outcome) == ranks) return {used, std::nullopt};
  return {used, "the launcher " + quote(join(used, " ")) +
                    " cannot form a job: " + why_no_job(std::move(outcome), ranks, timeout_seconds)};
}

}  // namespace wavebench
