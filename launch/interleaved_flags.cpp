#include "launch/interleaved_flags.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <random>

#include "core/error.h"
#include "core/text.h"
#include "launch/run.h"
#include "results/untimed_shape.h"
#include "system/progress.h"

namespace wavebench {

InterleavedFlags::InterleavedFlags(CommandLine& line) : line_(line) {
  line.group("With --ab");
  const auto set_suite = [this](const std::string& text) { suite_ = parse_suite(text); };
  line.option_with("--suite", "NAME", set_suite, "quick or full").shows_default("quick; with --filter: full");
  line.option("--budget", "SECONDS", budget_seconds_, "Begins no launch after this time")
      .shows_default("twice what a verdict needs, and at least 40");
  line.option("--min-time", "SECONDS", build_.min_seconds, "The least that a launch times a case for");
  line.option("--turn", "SECONDS", turn_seconds_,
              "How long each build runs before the other; 0 for a whole launch");
  line.option("--timeout", "SECONDS", build_.timeout_seconds, "Fails a case that takes longer in one launch");
  line.option("--binary", "NAME", build_.binaries, "Uses only this program of each folder; repeatable");
  shapes_.emplace(line);
  gpu_.emplace(line);
  launcher_.emplace(line, LauncherFlags::Lists::bytes);
  const auto declare_side = [&line](const std::string& name, SideLauncher& side) {
    line.option("--" + name + "-launcher", "COMMAND", side.command,
                "For the " + name + " side, in place of --launcher and its arguments");
    line.option("--" + name + "-launcher-arg", "WORD", side.arguments,
                "One more argument for that side's launcher; repeatable");
  };
  declare_side("base", base_launcher_);
  declare_side("new", new_launcher_);
}

std::optional<std::string> InterleavedFlags::first_given() const {
  for (const char* flag :
       {"--suite", "--budget", "--min-time", "--turn", "--timeout", "--binary", "--ranks", "--bytes",
        "--launcher", "--launcher-arg", "--base-launcher", "--base-launcher-arg", "--new-launcher",
        "--new-launcher-arg", "--device", "--require-gpu", "--set", "--sweep", "--pinned-output"}) {
    if (line_.given(flag)) return flag;
  }
  const std::vector<std::string> shapes = shapes_->arguments();
  if (shapes.empty()) return std::nullopt;
  return shapes.front().substr(0, shapes.front().find('='));
}

InterleavedFlags::Outcome InterleavedFlags::compare(const std::string& base, const std::string& next,
                                                    const std::string& filter, const CompareOptions& options,
                                                    std::optional<DeferredSignals>& signals) const {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  constexpr double year = 365 * 86400;
  if (const double budget = budget_seconds_.value_or(1); !(budget > 0 && budget <= year))
    throw InputError("--budget must be above 0 seconds, and at most a year");
  if (!(turn_seconds_ >= 0 && turn_seconds_ <= 1)) throw InputError("--turn must be from 0 to 1 second");
  check_times(build_.timeout_seconds, build_.min_seconds);
  BuildSettings build = build_;
  build.shapes = shapes_->arguments();
  build.gpu_arguments = gpu_->arguments();
  build.suite = suite_to_run(suite_, filter);
  signals.emplace();
  const LauncherFlags old_launcher = launcher_->for_side(base_launcher_);
  const LauncherFlags new_launcher = launcher_->for_side(new_launcher_);
  build.wants_mpi = old_launcher.given() || new_launcher.given();
  const std::vector<BenchmarkBinary> old_binaries = find_binaries(base, build, old_launcher);
  const std::vector<BenchmarkBinary> new_binaries = find_binaries(next, build, new_launcher);
  for (const std::string& name : build_.binaries) {
    const auto named = [&name](const BenchmarkBinary& binary) { return binary.path.filename() == name; };
    if (std::ranges::none_of(old_binaries, named) && std::ranges::none_of(new_binaries, named)) {
      throw InputError("--binary takes the file name of a program in the folders, and " + quote(name) +
                       " is none");
    }
  }

  const bool prefixed = std::filesystem::is_directory(base) && std::filesystem::is_directory(next);
  const Contender before = contender_of(old_binaries, CaseFilter(filter), prefixed);
  Contender now = contender_of(new_binaries, CaseFilter(filter), prefixed);
  if (before.cases.empty() && !before.failed.empty()) {
    throw InputError("the base build cannot be run: " + quote(before.failed[0].name) + " " +
                     before.failed[0].reason);
  }
  if (before.cases.empty() && now.cases.empty() && now.failed.empty()) {
    throw InputError(filter.empty()
                         ? "neither build has any case"
                         : "no case matches the filter " + quote(filter) + " (MPI cases need --ranks)");
  }

  constexpr std::int64_t steps = 1000;
  Progress progress("comparing builds (it may end early)", steps);
  ResultFile first_launches;
  now.launch = [&first_launches, launch = now.launch](const std::string& name, const Talk& talk) {
    ResultFile launched = launch(name, talk);
    if (!first_launches.has_time(name)) first_launches.merge(launched, 0);
    return launched;
  };
  CompareOptions gate = options;
  gate.own_names = now.own_names;
  Outcome result;
  result.comparison = compare_in_pairs(
      before, now, gate,
      {.budget_seconds = budget_seconds_,
       .seed = std::random_device()(),
       .clock = [start] { return std::chrono::duration<double>(Clock::now() - start).count(); },
       .progress =
           [&progress](double share, const std::string& name) {
             progress.update(static_cast<std::int64_t>(std::min(share, 1.0) * steps), name);
           },
       .on_stop = [&result](const std::string& cause) { result.shortfall = cause; },
       .turns =
           turn_seconds_ > 0 ? std::optional(TurnSettings{turn_seconds_, build.min_seconds}) : std::nullopt});
  if (result.shortfall || outcome(result.comparison) == GateOutcome::failed) return result;
  result.shortfall = untimed_shape(first_launches, shapes_->has_own_shape());
  if (result.shortfall) result.comparison.partial = "a shape that was asked for has no time";
  return result;
}

}  // namespace wavebench
