#include "launch/launcher_flags.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "core/error.h"
#include "core/text.h"
#include "flags/number_lists.h"
#include "mpi/job.h"

namespace wavebench {
namespace {

constexpr std::string_view placeholder = "{ranks}";
constexpr std::int64_t most_ranks = 1 << 22;

// A short --timeout that is meant for cases must not fail a launcher on a busy machine, and nobody should
// wait long for one that they did not ask for.
constexpr double least_trial_seconds = 10;
constexpr double most_default_trial_seconds = 30;

std::string default_launcher() {
  const char* chosen = std::getenv("WAVEBENCH_LAUNCHER");
  if (chosen != nullptr && !trim(chosen).empty()) return chosen;
  // The one that was found with the library, since `mpiexec` on PATH may belong to another.
  return mpi::find_program(WAVEBENCH_MPIEXEC).value_or("mpiexec");
}

std::vector<std::string> words_of(const std::string& command) {
  if (mpi::find_program(command)) return {command};  // Its path may have spaces.
  std::vector<std::string> words;
  std::istringstream text(command);
  for (std::string word; text >> word;) words.push_back(word);
  if (words.empty()) throw InputError("--launcher is empty: name a program, such as mpiexec or srun");
  return words;
}

}  // namespace

LauncherFlags::LauncherFlags(CommandLine& line, Lists lists) {
  line.group("MPI");
  const bool takes_jobs = lists == Lists::bytes_and_ranks;
  const auto set_ranks = [this, takes_jobs](const std::string& text) {
    ranks_ = read_sizes("--ranks", text, most_ranks);
    if (ranks_.size() > 1 && !takes_jobs)
      throw InputError("--ranks takes one number here: lists are for 'run'");
  };
  line.option_with(
          "--ranks", takes_jobs ? "R,..." : "R", set_ranks,
          takes_jobs ? "The ranks of each MPI job, such as 2,6; 2:64 doubles" : "The ranks of the MPI job")
      .shows_default("2");
  const auto set_bytes = [this](const std::string& text) {
    read_message_sizes(text);
    bytes_ = text;
  };
  if (lists != Lists::none)
    line.option_with("--bytes", "B,...", set_bytes,
                     "The sizes of MPI messages, such as 8,1024; 8:4M doubles");
  line.option("--launcher", "COMMAND", launcher_,
              "Such as 'srun --cpu-bind=cores'; it is given -n R, unless it has {ranks}")
      .shows_default("$WAVEBENCH_LAUNCHER, or mpiexec");
  line.option("--launcher-arg", "WORD", arguments_, "One more argument for it, spaces and all; repeatable");
}

std::vector<LauncherFlags> LauncherFlags::jobs() const {
  std::vector<LauncherFlags> jobs(std::max<std::size_t>(ranks_.size(), 1), *this);
  for (std::size_t job = 0; job < ranks_.size(); ++job) {
    jobs[job].ranks_.assign(1, ranks_[job]);
    jobs[job].tried_.reset();
  }
  return jobs;
}

LauncherFlags LauncherFlags::for_side(const SideLauncher& side) const {
  LauncherFlags flags = *this;
  flags.tried_.reset();
  if (side.command) {
    flags.launcher_ = side.command;
    flags.arguments_.clear();
  }
  flags.arguments_.insert(flags.arguments_.end(), side.arguments.begin(), side.arguments.end());
  return flags;
}

std::vector<std::string> LauncherFlags::job_arguments() const {
  std::vector<std::string> words{"--ranks=" + std::to_string(ranks())};
  if (launcher_) words.push_back("--launcher=" + *launcher_);
  for (const std::string& word : arguments_) words.push_back("--launcher-arg=" + word);
  return words;
}

std::vector<std::string> LauncherFlags::command() const {
  std::vector<std::string> words = words_of(launcher_.value_or(default_launcher()));
  words.insert(words.end(), arguments_.begin(), arguments_.end());
  bool has_count = false;
  for (std::string& word : words) {
    for (std::size_t at = 0; (at = word.find(placeholder)) != word.npos; has_count = true) {
      word.replace(at, placeholder.size(), std::to_string(ranks()));
    }
  }
  if (!has_count) words.insert(words.end(), {"-n", std::to_string(ranks())});
  return words;
}

std::optional<std::string> LauncherFlags::missing_library() const {
  if (!mpi::library_version().empty()) return std::nullopt;
  std::string reason = "this build has no MPI: install MPICH, and build with WAVEBENCH_MPI=ON";
  if (given()) throw InputError(reason);
  return reason;
}

const TriedLauncher& LauncherFlags::tried(double timeout_seconds) const {
  const double limit = is_named() ? timeout_seconds : std::min(timeout_seconds, most_default_trial_seconds);
  if (!tried_) tried_ = try_launcher(command(), ranks(), std::max(limit, least_trial_seconds));
  return *tried_;
}

}  // namespace wavebench
