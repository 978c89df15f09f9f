#include "launch/sweep_tally.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <utility>

#include "core/text.h"
#include "system/output_file.h"

namespace wavebench {
namespace {

namespace sweep = mpi::sweep;

// Every ending costs a launch, and a hang the whole wait as well. So a function's own cases are left out
// after three crashes or one hang, and all that call it after it has ended the cases of four others.
constexpr int own_strikes = 3;
constexpr int other_strikes = 4;
constexpr int most_hangs = 10;
constexpr std::size_t cases_compared = 200;

std::string count_of(std::int64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t shown = 6;
  if (names.size() <= shown) return join(names, ", ");
  const std::size_t more = names.size() - shown;
  names.resize(shown);
  return join(names, ", ") + " and " + std::to_string(more) + " more";
}

/// A function may have a second fault, which the example does not show.
std::string extent_of(const MpiFault& fault) {
  if (fault.cases == 1) return "";
  const auto listed = [](const std::set<std::string>& names) {
    return first_few({names.begin(), names.end()});
  };
  return ". The failed cases' types: " + listed(fault.types) +
         (fault.operations.empty() ? "" : ". Their operations: " + listed(fault.operations));
}

void add_findings(PlatformResult& result) {
  std::map<std::string, std::vector<const MpiFault*>> by_bug;
  for (const MpiFault& fault : result.sweep->faults) {
    if (!fault.known_bug.empty()) by_bug[fault.known_bug].push_back(&fault);
  }
  for (const auto& [name, faults] : by_bug) {
    const sweep::KnownBugNote bug = sweep::known_bug_named(name);
    std::vector<std::string> functions;
    for (const MpiFault* fault : faults) functions.push_back(fault->function);
    const std::string text = "(" + bug.reference + "). Seen in " + first_few(functions) + ". For example, " +
                             faults.front()->description;
    const auto probed = std::ranges::find(result.findings, name, &CaseNote::name);
    if (probed == result.findings.end()) {
      result.findings.push_back({name, bug.summary + ' ' + text});
    } else {
      probed->reason += ' ' + text;
    }
  }
}

}  // namespace

SweepTally::SweepTally(sweep::SweepPlan plan) : plan_(std::move(plan)), last_seed_(plan_.seed) {}

double SweepTally::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

sweep::SweepPlan SweepTally::plan() const {
  sweep::SweepPlan next = plan_;
  next.soak_seconds = std::max(0.0, plan_.soak_seconds - seconds());
  return next;
}

sweep::CaseKey SweepTally::key_at(std::int64_t position) const {
  return {plan_.seed, position, ranks_, nodes_, library_};
}

void SweepTally::hear(const ChildMessage& message) {
  last_words_.hear(message);
  if (message.kind == "sweep") {
    ranks_ = static_cast<int>(message.number(0));
    nodes_ = static_cast<int>(message.number(1));
    folder_ = message.word(2);
    library_ = message.word(3);
  } else if (message.kind == "case") {
    position_ = static_cast<std::int64_t>(message.number(0));
    ++cases_[message.word(1)];
    if (!plan_.isolated_bug.empty()) return void(--put_off_[plan_.isolated_bug].cases[message.word(1)]);
    last_seed_ = sweep::seed_of(key_at(*position_));
    const bool soaks = plan_.soak_seconds > 0;
    const std::int64_t total =
        soaks ? static_cast<std::int64_t>(plan_.soak_seconds) + 1 : sweep::cases_in_a_pass();
    if (!progress_) progress_.emplace(soaks ? "MPI soak, in seconds" : "MPI sweep", total);
    progress_->update(std::min(total, soaks ? static_cast<std::int64_t>(seconds()) : *position_),
                      message.word(1));
  } else if (message.kind == "left-out") {
    ++left_out_[message.word(1)][message.word(0)];
    if (!plan_.isolated_bug.empty()) --put_off_[plan_.isolated_bug].cases[message.word(0)];
  } else if (message.kind == "put-off") {
    PutOff& waiting = put_off_[message.word(1)];
    const auto position = static_cast<std::int64_t>(message.number(2));
    if (position < waiting.end_position) return;  // A job that crashed had come further than its last case.
    waiting.first_position = std::min(waiting.first_position, position);
    waiting.end_position = position + 1;
    ++waiting.cases[message.word(0)];
  } else if (message.kind == "wrong" && position_) {
    const MpiFault fault{.symptom = "wrong data",
                         .rank = static_cast<int>(message.number(0)),
                         .element = message.word(1),
                         .actual = message.word(2),
                         .expected = message.word(3),
                         .known_bug = message.word(4)};
    const std::string beside =
        message.word(6).empty()
            ? ""
            : " (allowing for " + message.word(6) +
                  ", which spoils an earlier element, and which a reproducer shows first)";
    add({fault,
         "wrong data on rank " + message.word(0) + ": " + fault.element + " is " + fault.actual +
             " instead of " + fault.expected + beside,
         *position_, message.number(5)});
  } else if (message.kind == "done") {
    is_done_ = true;
  }
}

void SweepTally::add(Group group) {
  MpiFault& fault = group.example;
  fault.function = sweep::function_of(key_at(group.position));
  const auto [place, is_new] =
      groups_.try_emplace(fault.function + ' ' + fault.symptom + ' ' + fault.known_bug, group);
  MpiFault& kept = place->second.example;
  const auto [type, operation] = sweep::type_and_operation_of(key_at(group.position));
  kept.types.insert(type);
  if (!operation.empty()) kept.operations.insert(operation);
  ++kept.cases;
  if (group.weight < place->second.weight) {
    fault.cases = kept.cases;
    fault.types = kept.types;
    fault.operations = kept.operations;
    place->second = group;
  }
  if (!fault.known_bug.empty()) return;
  if (is_new || failed_positions_.size() < cases_compared) failed_positions_.push_back(group.position);
  // A soak may well be cut short.
  if (is_new && plan_.soak_seconds > 0) {
    progress_->clear();
    std::cerr << escape_controls(fault.function + ": " + describe(group).description) << '\n';
  }
}

bool SweepTally::note_ending(const mpi::Ending& ending, std::int64_t position) {
  const bool is_hang = ending.kind == mpi::Ending::Kind::hang;
  const std::string bug = sweep::known_bug_behind(key_at(position), ending);
  const std::string limit =
      " (no progress in " + format_number(plan_.patience_seconds) + " s; raise --timeout if it is only slow)";
  add({{.symptom = is_hang                                   ? "hang"
                   : ending.kind == mpi::Ending::Kind::crash ? "crash"
                                                             : "error",
        .rank = ending.rank,
        .known_bug = bug},
       ending.sentence + (is_hang && bug.empty() ? limit : ""),
       position});
  if (!bug.empty()) return true;

  if (is_hang) ++hangs_;
  const std::string function = sweep::function_of(key_at(position));
  int& strikes = strikes_[function + '/'];
  if (strikes == 0 && ending.place.starts_with("MPI_") && ++strikes_[ending.place] == other_strikes)
    plan_.avoided.push_back(ending.place);
  strikes += is_hang ? own_strikes : 1;
  if (strikes >= own_strikes) plan_.avoided.push_back(function + '/');
  return false;
}

bool SweepTally::start_isolated_job() {
  const auto next = put_off_.upper_bound(plan_.isolated_bug);
  if (next == put_off_.end()) return false;
  plan_.isolated_bug = next->first;
  plan_.first_position = next->second.first_position;
  plan_.end_position = next->second.end_position;
  return true;
}

bool SweepTally::end_job(const std::optional<std::string>& death) {
  remove_folder();
  const std::optional<mpi::Ending> told = last_words_.ending(ranks_);
  last_words_.forget();
  const std::optional<std::int64_t> last = std::exchange(position_, std::nullopt);
  const bool was_done = std::exchange(is_done_, false);
  const bool is_isolated = !plan_.isolated_bug.empty();
  const auto has_shown = [&](const auto& entry) {
    return entry.second.example.known_bug == plan_.isolated_bug;
  };
  // After such a bug has shown, anything may happen to its job.
  if ((was_done && !death) || (is_isolated && std::ranges::any_of(groups_, has_shown)))
    return start_isolated_job();
  const std::string how = "the job " + death.value_or("ended early");
  if ((was_done && !is_isolated) || !last) {
    job_failure_ =
        (was_done ? "after its last case, " : "before a case had begun, ") + (told ? told->sentence : how);
    return false;
  }
  // Without last words, as after SIGKILL, the case is known but the rank is not.
  if (note_ending(told.value_or(mpi::Ending{.rank = -1, .sentence = how}),
                  told ? sweep::position_at(told->stage) : *last))
    return start_isolated_job();
  plan_.first_position = *last + 1;
  if (hangs_ == most_hangs) job_failure_ = "it was given up after " + count_of(hangs_, "hang");
  return !job_failure_;
}

std::string SweepTally::own_ending() const {
  const std::optional<mpi::Ending> told = last_words_.ending(0);
  if (!told) return "";
  const Group group{{.rank = told->rank}, told->sentence, sweep::position_at(told->stage)};
  return ": " + describe(group).description +
         ". If validate starts its own jobs, it goes on after such a fault";
}

void SweepTally::remove_folder() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(std::exchange(folder_, ""), ignored);
}

MpiFault SweepTally::describe(const Group& group) const {
  MpiFault fault = group.example;
  const sweep::CaseStory story = sweep::story_of(key_at(group.position), std::max(fault.rank, 0));
  fault.case_name = story.name;
  fault.seed = sweep::seed_of(key_at(group.position));
  fault.call = story.call;
  fault.circumstances = story.circumstances;
  if (!fault.known_bug.empty()) fault.reference = sweep::known_bug_named(fault.known_bug).reference;
  fault.description = group.what + ". The call is " + story.call;
  for (const std::string& circumstance : story.circumstances) fault.description += "; " + circumstance;
  fault.description += " (case " + story.name + ", seed " + std::to_string(fault.seed) + ')';
  return fault;
}

/// One faulty function fails the cases of every other that needs it.
std::vector<std::string> SweepTally::calls_in_common() const {
  std::vector<std::string> common;
  for (const std::int64_t& position : failed_positions_) {
    const std::set<std::string> called = sweep::story_of(key_at(position), 0).functions_called;
    if (&position == failed_positions_.data()) common.assign(called.begin(), called.end());
    std::erase_if(common, [&](const std::string& function) { return !called.contains(function); });
    if (common.empty()) break;
  }
  return common;
}

void SweepTally::finish(PlatformResult& result, const std::string& reproducer_folder) {
  progress_.reset();
  if (job_failure_) result.failed.push_back({"mpi/sweep", *job_failure_});
  for (const auto& [bug, waiting] : put_off_) {
    const std::string reason =
        bug <= plan_.isolated_bug ? "they could only show a finding again" : "a known bug could end this job";
    for (const auto& [function, count] : waiting.cases) {
      if (count > 0) left_out_[reason][function] += count;
    }
  }
  for (const auto& [reason, counts] : left_out_) {
    std::vector<std::string> functions;
    std::int64_t total = 0;
    for (const auto& [function, count] : counts) {
      functions.push_back(function);
      total += count;
    }
    result.skipped.push_back(
        {"mpi/sweep", count_of(total, "case") + " of " + first_few(functions) + ", because " + reason});
  }
  if (cases_.empty()) return;
  result.library = library_;
  result.ranks = ranks_;
  result.nodes = nodes_;
  SweepResult& swept = result.sweep.emplace();
  swept.seconds = seconds();
  swept.first_seed = plan_.seed;
  swept.last_seed = last_seed_;
  swept.cases = cases_;

  // A function that is itself at fault fails more of its cases than those that only call it.
  std::vector<Group> groups;
  groups.reserve(groups_.size());
  for (const auto& entry : groups_) groups.push_back(entry.second);
  std::ranges::stable_sort(groups, std::greater(), [&](const Group& group) {
    return static_cast<double>(group.example.cases) / static_cast<double>(cases_[group.example.function]);
  });

  std::set<std::string> failed;
  for (const Group& group : groups) {
    MpiFault& fault = swept.faults.emplace_back(describe(group));
    if (!reproducer_folder.empty()) {
      std::string name = fault.case_name + "-seed-" + std::to_string(fault.seed) + ".c";
      std::ranges::replace(name, '/', '-');
      fault.reproducer = (std::filesystem::path(reproducer_folder) / name).string();
      write_file(fault.reproducer,
                 sweep::reproducer_of(key_at(group.position), {"With " + result.library +
                                                               ", wavebench found: " + fault.description}));
    }

    if (!fault.known_bug.empty()) continue;
    failed.insert(fault.function);
    result.failed.push_back({fault.function, "in " + std::to_string(fault.cases) + " of " +
                                                 count_of(cases_[fault.function], "case") +
                                                 ", such as: " + fault.description + extent_of(fault)});
  }
  if (failed.size() > 1) swept.calls_in_common = calls_in_common();
  result.passed += std::ssize(cases_) - std::ssize(failed);
  add_findings(result);
}

}  // namespace wavebench
