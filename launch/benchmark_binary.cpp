#include "launch/benchmark_binary.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "mpi/watchdog.h"
#include "results/case_filter.h"
#include "results/result_json.h"
#include "system/child_process.h"
#include "system/exit_status.h"
#include "system/output_file.h"
#include "system/stopped.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

// Listing takes milliseconds, so a short limit meant for cases must not fail it on a busy machine.
constexpr double least_listing_seconds = 30;

bool is_for_gpu(const BenchmarkBinary& binary) { return binary.description.kind == BinaryKind::gpu; }

std::vector<std::string> command_of(const BenchmarkBinary& binary, const std::vector<std::string>& extra) {
  std::vector<std::string> command = binary.launcher;
  command.push_back(fs::absolute(binary.path).string());
  command.insert(command.end(), binary.arguments.begin(), binary.arguments.end());
  command.insert(command.end(), extra.begin(), extra.end());
  return command;
}

/// Where a child writes results.
class ScratchFile {
 public:
  explicit ScratchFile(const fs::path& directory) : file_(scratch_path(directory.string())) {}

  const std::string& path() const { return file_.path(); }

  std::optional<ResultFile> read_if_valid() const {
    try {
      return read_result_file(path());
    } catch (const InputError&) {
      return std::nullopt;  // The caller fails the cases, with the way that the process ended as the reason.
    }
  }

  /// A child that is killed as it writes leaves OutputFile's hidden file, whose name holds this one's.
  void remove_leftovers() const {
    const fs::path own = path();
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(own.parent_path(), ignored)) {
      if (entry.path().filename().string().starts_with("." + own.filename().string()))
        fs::remove(entry, ignored);
    }
  }

 private:
  UnfinishedFile file_;
};

Stopped no_room_for_results(const BenchmarkBinary& binary, std::string_view cause) {
  return Stopped("cannot write a scratch file in " + quote(binary.scratch_directory.string()) +
                 (binary.launcher.empty() ? " (TMPDIR chooses the folder)" : "") + ": " +
                 std::string(cause.substr(cause.rfind(": ") + 2)));
}

ProcessOutcome run_cases(const BenchmarkBinary& binary, const std::vector<std::string>& names,
                         const ScratchFile& out, const ScratchFile& checkpoint, const Talk& talk,
                         mpi::LastWords& last_words) {
  std::vector<std::string> arguments{"--benchmark_out=" + out.path(), "--benchmark_out_format=json",
                                     "--benchmark_filter=", "--checkpoint=" + checkpoint.path()};
  for (const std::string& name : names) arguments.push_back("--case=" + name);
  MessageSink hear;
  if (binary.watched_ranks > 0) {
    arguments.push_back("--patience=" + format_number(binary.timeout_seconds));
    hear = [&last_words](const ChildMessage& message) { last_words.hear(message); };
  }

  fs::file_time_type seen = fs::file_time_type::min();
  const auto progressed = [&] {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(checkpoint.path(), missing);
    return !missing && std::exchange(seen, written) != written;
  };
  // A signal pauses neither a GPU's work nor the ranks behind a launcher.
  const bool can_pause = binary.description.kind == BinaryKind::cpu && binary.launcher.empty();
  ProcessOutcome outcome = run_process(command_of(binary, arguments), binary.timeout_seconds, progressed,
                                       binary.environment, can_pause ? talk : Talk{}, hear);
  for (const std::string_view line : split(outcome.errors, '\n')) {
    for (const ScratchFile* file : {&out, &checkpoint}) {
      if (line.find("cannot write " + quote(file->path()) + ": ") != line.npos)
        throw no_room_for_results(binary, line);
    }
  }
  return outcome;
}

/// How the process ended, with the rank at fault if the ranks said so. One that exits has said why itself.
std::string ending_text(const BenchmarkBinary& binary, const ProcessOutcome& outcome,
                        const mpi::LastWords& last_words) {
  const std::optional<mpi::Ending> ending = last_words.ending(binary.watched_ranks);
  if (ending && ending->signal != 0) return with_note(ending->sentence, outcome.error_line());
  const bool has_hung = ending && ending->kind == mpi::Ending::Kind::hang;
  if (!has_hung) return outcome.what_happened(binary.timeout_seconds);
  return "hung: " + ending->sentence + " (killed after " + format_number(binary.timeout_seconds) +
         " s; raise --timeout if it is only slow)";
}

/// What a process had finished when it was stopped. A checkpoint's last failure is the case that was running.
ResultFile finished_cases(const ScratchFile& out, const ScratchFile& checkpoint) {
  if (std::optional<ResultFile> all = out.read_if_valid()) return *all;
  ResultFile some = checkpoint.read_if_valid().value_or(ResultFile{});
  if (!some.failed.empty()) some.failed.pop_back();
  return some;
}

// Accounts for at least one of the cases.
ResultFile launch_process(const BenchmarkBinary& binary, const std::vector<std::string>& names,
                          const Talk& talk) {
  const ScratchFile out(binary.scratch_directory);
  const ScratchFile checkpoint(binary.scratch_directory);
  ProcessOutcome outcome;
  mpi::LastWords last_words;
  try {
    outcome = run_cases(binary, names, out, checkpoint, talk, last_words);
  } catch (const Stopped& stop) {
    out.remove_leftovers();
    checkpoint.remove_leftovers();
    throw LaunchStopped(stop, finished_cases(out, checkpoint));
  }
  const std::string reason = ending_text(binary, outcome, last_words);

  std::optional<ResultFile> results = out.read_if_valid();
  if (!results) {
    results = checkpoint.read_if_valid();
    if (results && !results->failed.empty()) {
      results->failed.back().reason = reason;
      if (std::ranges::find(names, results->failed.back().name) != names.end()) return *results;
    }
    results.emplace();
  }
  // A process that dies after its last case, or before its first, leaves no way to tell which is at fault.
  const bool ended_well = outcome.exit_status == (results->failed.empty() ? exit_ok : exit_failed);
  for (const std::string& name : names) {
    if (!ended_well) results->fail(name, reason);
    if (!results->has_time(name) && !results->has_reason(name))
      results->fail(name, "gave no result, and " + reason);
  }
  return *results;
}

/// Google Benchmark says nothing when it cannot write all of its file, so we try to write a longer one.
void check_room_for(const BenchmarkBinary& binary, const ScratchFile& out) {
  std::error_code absent;
  const std::uintmax_t written = fs::file_size(out.path(), absent);
  try {
    write_file(ScratchFile(binary.scratch_directory).path(), std::string(absent ? 1 : written + 1, ' '));
  } catch (const InputError& error) {
    throw no_room_for_results(binary, error.what());
  }
}

// Its exit status is 0 even if the case fails, which only its file tells.
ResultFile launch_plain_process(const BenchmarkBinary& binary, const std::string& name) {
  const ScratchFile out(binary.scratch_directory);
  // The console format would describe the machine on standard error, where we look for a failure's cause.
  ProcessOutcome outcome = run_process(
      command_of(binary, {"--benchmark_out=" + out.path(), "--benchmark_out_format=json",
                          "--benchmark_format=json", "--benchmark_filter=" + exact_pattern(name)}),
      binary.timeout_seconds);
  // From version 1.8 it grumbles there that the time has no unit, which is no cause either.
  std::vector<std::string> complaints;
  for (const std::string_view line : split(outcome.errors, '\n')) {
    if (line.find("--benchmark_min_time should have a suffix") == line.npos) complaints.emplace_back(line);
  }
  outcome.errors = join(complaints, "\n");
  const std::optional<ResultFile> written = out.read_if_valid();
  if (!written) check_room_for(binary, out);
  const ResultFile found = written.value_or(ResultFile{});
  const std::string reason = outcome.what_happened(binary.timeout_seconds);
  // Cases that share the name cannot be launched apart. The reader calls the second `NAME #2`.
  const auto is_wanted = [&](const std::string& other) {
    return other == name || (binary.keeps_namesakes && other.starts_with(name + " #"));
  };
  ResultFile results{.context = found.context};
  std::ranges::copy_if(found.benchmarks, std::back_inserter(results.benchmarks),
                       [&](const Entry& entry) { return is_wanted(entry.name); });
  for (const auto& [other, why] : found.failed) results.fail(is_wanted(other) ? other : name, why);
  for (const auto& [other, why] : found.skipped) results.skip(is_wanted(other) ? other : name, why);
  if (outcome.exit_status != exit_ok) results.fail(name, reason);
  // A line that the program prints of its own accord cannot be told from a name until it is tried.
  if (outcome.errors.find("Failed to match any benchmarks") != std::string::npos) {
    results.skip(name, "the program listed it, but has no such case");
  }
  if (!results.has_time(name) && !results.has_reason(name))
    results.fail(name, "gave no result, and " + reason);
  return results;
}

}  // namespace

std::vector<std::string> BenchmarkBinary::list() const {
  if (launcher.empty() || listing_arguments.empty()) return list_as_launched();
  BenchmarkBinary alone = *this;
  alone.launcher.clear();
  alone.arguments.insert(alone.arguments.end(), listing_arguments.begin(), listing_arguments.end());
  return alone.list_as_launched();
}

std::vector<std::string> BenchmarkBinary::list_as_launched() const {
  const double limit = std::max(timeout_seconds, least_listing_seconds);
  const ProcessOutcome outcome = run_process(command_of(*this, {"--benchmark_list_tests=true"}), limit);
  if (outcome.exit_status == exit_bad_input) throw InputError(outcome.error_line());
  if (outcome.exit_status != exit_ok) throw Error("did not list its cases: " + outcome.what_happened(limit));
  std::vector<std::string> names;
  for (const std::string_view line : split(outcome.output, '\n')) {
    // Libraries print banners too. Our cases' names have a slash and no space; others' can be anything.
    const bool is_name =
        is_plain ? !line.empty() : line.find('/') != line.npos && line.find(' ') == line.npos;
    if (is_name) names.emplace_back(line);
  }
  return names;
}

ResultFile BenchmarkBinary::launch(std::vector<std::string> names, const Talk& talk) const {
  ResultFile results;
  while (!names.empty()) {
    try {
      results.merge(is_plain
                        ? launch_plain_process(*this, names.front())
                        : launch_process(*this, shares_process ? names : std::vector{names.front()}, talk),
                    0);
    } catch (const LaunchStopped& stop) {
      results.merge(stop.finished, 0);
      throw LaunchStopped(stop, results);
    } catch (const Stopped& stop) {
      throw LaunchStopped(stop, results);
    }
    std::erase_if(
        names, [&](const std::string& name) { return results.has_time(name) || results.has_reason(name); });
  }
  return results;
}

void pass_to_gpu_binaries(const std::vector<std::string>& arguments, std::vector<BenchmarkBinary>& binaries) {
  if (!arguments.empty() && std::ranges::none_of(binaries, is_for_gpu)) {
    throw InputError(arguments[0].substr(0, arguments[0].find('=')) +
                     " needs bench_gpu among the binaries, or one that links wavebench::bench_gpu_main");
  }
  for (BenchmarkBinary& binary : binaries) {
    if (is_for_gpu(binary))
      binary.arguments.insert(binary.arguments.end(), arguments.begin(), arguments.end());
  }
}

std::vector<std::pair<std::string, std::size_t>> assign_cases(
    const std::vector<BenchmarkBinary>& binaries,
    const std::function<std::vector<std::string>(const BenchmarkBinary&)>& list) {
  std::vector<std::pair<std::string, std::size_t>> cases;
  std::map<std::string, std::size_t> homes;
  for (std::size_t index = 0; index < binaries.size(); ++index) {
    for (const std::string& name : list(binaries[index])) {
      const auto [home, is_new] = homes.try_emplace(name, index);
      if (!is_new && (is_for_gpu(binaries[home->second]) || !is_for_gpu(binaries[index]))) continue;
      home->second = index;
      cases.emplace_back(name, index);
    }
  }
  std::erase_if(cases, [&](const auto& item) { return homes.at(item.first) != item.second; });
  return cases;
}

fs::path executable_directory() { return fs::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace wavebench
