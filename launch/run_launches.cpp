// The order in which `wavebench run` launches its cases.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "core/text.h"
#include "launch/run.h"
#include "launch/run_plain.h"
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
void record(const CommandLine& line, const Batch& batch, ResultFile launched, int launch,
            std::int64_t first_repetition, Progress& progress, ResultFile& results) {
  if (batch.binary->is_plain) adopt_plain_launch(*batch.binary, batch.prefix, launched);
  for (Entry& entry : launched.benchmarks) entry.repetition += first_repetition;
  for (UntimedCase& item : launched.failed) {
    // The binary's own command may name a temporary copy of the signal.
    item.reason = item.reason.substr(0, item.reason.find(repeat_mark)) + repeat_mark +
                  repeat_command(line, batch.binary->is_plain ? batch.names.front() : item.name);
    progress.clear();
    std::cerr << "wavebench: " << escape_controls(item.name + " failed: " + item.reason) << '\n';
  }
  results.merge(launched, launch);
}

std::vector<std::string> cases_or_failure(const BenchmarkBinary& binary, ResultFile& results) {
  try {
    return binary.is_plain ? list_plain_cases(binary) : binary.list();
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    results.fail(binary.path.filename().string(), error.what());
    return {};
  }
}

}  // namespace

std::vector<Batch> plan_batches(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                                ResultFile& results) {
  std::map<const BenchmarkBinary*, std::vector<std::string>> listed;
  std::map<std::string, std::set<std::string>> programs_of_case;
  for (const BenchmarkBinary& binary : binaries) {
    listed[&binary] = cases_or_failure(binary, results);
    for (const std::string& name : listed[&binary])
      programs_of_case[name].insert(program_prefix(binary, binaries));
  }
  std::map<std::string, std::string> prefixes;
  const auto list = [&](const BenchmarkBinary& binary) {
    std::vector<std::string> names;
    for (const std::string& name : listed[&binary]) {
      const bool is_shared = binary.is_plain && programs_of_case[name].size() > 1;
      const std::string prefix = is_shared ? program_prefix(binary, binaries) : "";
      if (!filter.matches(prefix + name)) continue;
      names.push_back(prefix + name);
      prefixes.emplace(names.back(), prefix);
    }
    return names;
  };
  std::vector<Batch> batches;
  for (const auto& [name, index] : assign_cases(binaries, list)) {
    const BenchmarkBinary& binary = binaries[index];
    const bool joins = binary.shares_process && !batches.empty() && batches.back().binary == &binary;
    (joins ? batches.back() : batches.emplace_back(Batch{&binary, {}, prefixes[name]})).names.push_back(name);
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
      for (std::string& name : names) name.erase(0, batch.prefix.size());
      try {
        record(line, batch, batch.binary->launch(names), launch, next_repetition[launch], progress, results);
      } catch (const LaunchStopped& stop) {
        record(line, batch, stop.finished, launch, next_repetition[launch], progress, results);
        throw;
      }
      if (launch >= first_shown) ++done;
    }
  }
}

}  // namespace wavebench
