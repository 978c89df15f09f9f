// The order in which `wavebench run` launches its cases.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "core/text.h"
#include "launch/run.h"
#include "system/progress.h"
#include "system/shell_command.h"
#include "system/stopped.h"

namespace wavebench {
namespace {

/// The command that runs one case of this run again.
std::string repeat_command(const CommandLine& line, const std::string& name) {
  std::vector<std::string> words = without_options(line.arguments(), {"--filter", "--out"});
  std::erase(words, "--resume");
  words.insert(words.begin(), "run");
  words.insert(words.end(), {"--filter", exact_pattern(name), "--out", "/dev/null"});
  return own_command(words);
}

/// Adds one launch of a batch to the results, and reports its failures.
void record(const CommandLine& line, ResultFile launched, int launch, std::int64_t first_repetition,
            Progress& progress, ResultFile& results) {
  for (Entry& entry : launched.benchmarks) entry.repetition += first_repetition;
  for (UntimedCase& item : launched.failed) {
    // The binary's own command may name a temporary copy of the signal.
    item.reason =
        item.reason.substr(0, item.reason.find(repeat_mark)) + repeat_mark + repeat_command(line, item.name);
    progress.clear();
    std::cerr << "wavebench: " << escape_controls(item.name + " failed: " + item.reason) << '\n';
  }
  results.merge(launched, launch);
}

}  // namespace

std::vector<Batch> plan_batches(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                                ResultFile& results) {
  const auto list = [&](const BenchmarkBinary& binary) {
    std::vector<std::string> names;
    try {
      names = binary.list();
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {
      results.fail(binary.path.filename().string(), error.what());
    }
    std::erase_if(names, [&](const std::string& name) { return !filter.matches(name); });
    return names;
  };
  std::vector<Batch> batches;
  for (const auto& [name, index] : assign_cases(binaries, list)) {
    const BenchmarkBinary& binary = binaries[index];
    const bool joins = binary.shares_process && !batches.empty() && batches.back().binary == &binary;
    (joins ? batches.back() : batches.emplace_back(Batch{&binary, {}})).names.push_back(name);
  }
  return batches;
}

void launch_all(const CommandLine& line, const std::vector<Batch>& batches, int launches,
                ResultFile& results) {
  std::set<std::pair<std::int64_t, std::string>> finished;
  // `x floor` divides times of one launch and one repetition. A resumed launch goes on with the next
  // repetition, so that no time is divided by a floor from before the break.
  std::map<std::int64_t, std::int64_t> next_repetition;
  for (const Entry& entry : results.benchmarks) {
    finished.emplace(entry.launch, entry.name);
    next_repetition[entry.launch] = std::max(next_repetition[entry.launch], entry.repetition + 1);
  }

  // Progress is counted from the launch in which an earlier run stopped.
  const std::int64_t first_shown = next_repetition.empty() ? 0 : next_repetition.rbegin()->first;
  Progress progress("running benchmarks", (launches - first_shown) * std::ssize(batches));
  std::int64_t done = 0;
  for (int launch = 0; launch < launches; ++launch) {
    for (const Batch& batch : batches) {
      std::vector<std::string> names = batch.names;
      std::erase_if(names, [&](const std::string& name) {
        return results.has_reason(name) || finished.contains({launch, name});
      });
      if (!names.empty()) progress.update(done, names.front());
      try {
        record(line, batch.binary->launch(names), launch, next_repetition[launch], progress, results);
      } catch (const LaunchStopped& stop) {
        record(line, stop.finished, launch, next_repetition[launch], progress, results);
        throw;
      }
      if (launch >= first_shown) ++done;
    }
  }
}

}  // namespace wavebench
