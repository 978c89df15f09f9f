#include "launch/launcher_flags.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "core/error.h"
#include "core/text.h"
#include "mpi/job.h"

namespace wavebench {
namespace {

constexpr std::string_view placeholder = "{ranks}";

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

LauncherFlags::LauncherFlags(CommandLine& line) {
  line.group("MPI");
  const auto set_ranks = [this](const std::string& text) {
    detail::read_value("--ranks", text, ranks_);
    if (*ranks_ < 1) throw InputError("--ranks must be at least 1");
  };
  line.option_with("--ranks", "R", set_ranks, "The ranks of the MPI job").shows_default("2");
  line.option("--launcher", "COMMAND", launcher_,
              "Such as 'srun --cpu-bind=cores'; it is given -n R, unless it has {ranks}")
      .shows_default("$WAVEBENCH_LAUNCHER, or mpiexec");
  line.option("--launcher-arg", "WORD", arguments_, "One more argument for it, spaces and all; repeatable");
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
