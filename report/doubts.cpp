#include "report/doubts.h"

#include "core/text.h"

namespace wavebench::page {
namespace {

using Doubts = std::vector<Doubt>;

// The first screen has room for so many names. The sections have the rest.
constexpr std::size_t most_named = 3;

/// A limit is named for what is missing, as in mpi/no-spawn. A fault that is new here is known by its words.
bool is_wrong_data(const std::string& name, const std::string& detail) {
  if (name == "mpi/small-window" || name == "mpi/unsigned-order") return true;
  return !name.starts_with("mpi/no-") && detail.find("wrong") != detail.npos;
}

template <class Findings>
void add_wrong_data(Doubts& doubts, const Findings& findings) {
  std::vector<std::string> names;
  for (const auto& [name, detail] : findings) {
    if (is_wrong_data(name, detail)) names.push_back(name);
  }
  if (names.empty()) return;
  doubts.push_back({"MPI returns wrong data", "The MPI library returns wrong data",
                    list_text(names, most_named) + ": these are known bugs, which your programs may meet.",
                    "findings"});
}

void add_implausible(Doubts& doubts, const Cases& cases) {
  std::vector<std::string> names;
  for (const Case* item : cases) names.push_back(item->name + " at " + times_text(*item->floor_ratio));
  if (names.empty()) return;
  doubts.push_back(
      {"Too fast to believe", count_text(names.size(), "case") + " far below the floor, and so not ranked",
       list_text(names, most_named) + ". That is too fast to have written the output.", "cases"});
}

void add_weakly_checked(Doubts& doubts, const Cases& cases) {
  if (cases.empty()) return;
  doubts.push_back(
      {"Proves little", count_text(cases.size(), "case") + " passed a limit that is too wide for the signal",
       "An offset or a spike hides errors as large as the output. Remove it, or time f64 or noise.",
       "cases"});
}

void add_self_checked(Doubts& doubts, const Cases& cases) {
  if (cases.empty()) return;
  const auto name_of = [](const Case* item) { return item->name; };
  doubts.push_back({"Own check",
                    count_text(cases.size(), "case") + " passed another check than the accuracy rule",
                    list_text(texts_of(cases, name_of), most_named) +
                        ". Each came with its own check, and may compute a slightly different transform.",
                    "cases"});
}

void add_throttled(Doubts& doubts, const Cases& cases) {
  if (cases.empty()) return;
  const auto with_reason = [](const Case* item) { return with_note(item->name, item->label("throttled")); };
  doubts.push_back({"Throttled", count_text(cases.size(), "case") + " ran on a throttled GPU",
                    list_text(texts_of(cases, with_reason), most_named) +
                        ". Such a time depends on power and cooling. nvidia-smi --lock-gpu-clocks can set a "
                        "clock that the GPU sustains.",
                    "cases"});
}

void add_incomplete(Doubts& doubts, std::span<const ValidatedEngine> engines) {
  std::vector<std::string> names;
  for (const ValidatedEngine& engine : engines) {
    if (!engine.is_incomplete()) continue;
    names.push_back(
        engine.name + " skipped " + std::to_string(engine.skipped.size()) + " of " +
        std::to_string(engine.passed + engine.failed.size() + engine.skipped.size()) +
        (engine.delegated > 0 ? " and left " + std::to_string(engine.delegated) + " to another engine" : ""));
  }
  if (names.empty()) return;
  doubts.push_back({"Incomplete", "Validation is incomplete: most cases did not reach the engine's own code",
                    list_text(names, most_named) + ".", "conformance"});
}

void add_lenient(Doubts& doubts, const ValidatedEngine& engine) {
  if (engine.passed == 0) return;
  if (!engine.warning.empty()) {
    doubts.push_back({"Proves little", engine.name + " passed a limit that is too wide for its signal",
                      "The check says that " + engine.warning + ".", "conformance"});
  }
  if (engine.tolerance > 1) {
    const std::string factor = format_number(engine.tolerance);
    doubts.push_back({"With tolerance " + factor, engine.name + " was judged with --tolerance " + factor,
                      "Its limits were " + factor + " times those of the accuracy rule.", "conformance"});
  }
}

}  // namespace

Doubts find_doubts(const Run& run, std::span<const Validation> validations) {
  Doubts doubts;
  add_wrong_data(doubts, all_findings(run, validations));
  add_implausible(doubts, run.where(&Case::is_implausible));
  add_weakly_checked(doubts, run.where(&Case::proves_little));
  add_self_checked(doubts, run.where([](const Case& item) { return !item.label("own_check").empty(); }));
  if (run.is_partial) {
    doubts.push_back({"Partial run", "The run was interrupted, so its results are partial",
                      "Cases and launches may be missing. wavebench run --resume finishes it.", "cases"});
  }
  const std::vector<ValidatedEngine> engines = all_engines(validations);
  add_incomplete(doubts, engines);
  for (const ValidatedEngine& engine : engines) add_lenient(doubts, engine);
  add_throttled(doubts, run.where([](const Case& item) { return item.throttled_samples > 0; }));
  return doubts;
}

Doubts doubts_about(const ValidatedEngine& engine, const Validation& validation) {
  Doubts doubts;
  if (engine.name == mpi_entry) add_wrong_data(doubts, validation.findings);
  add_lenient(doubts, engine);
  return doubts;
}

std::vector<ValidatedEngine> all_engines(std::span<const Validation> validations) {
  std::vector<ValidatedEngine> engines;
  for (const Validation& validation : validations)
    engines.insert(engines.end(), validation.engines.begin(), validation.engines.end());
  return engines;
}

Groups<std::string> all_findings(const Run& run, std::span<const Validation> validations) {
  Groups<std::string> findings = run.findings;
  for (const Validation& validation : validations) {
    for (const UntimedCase& item : validation.findings) findings[item.name] = item.reason;
  }
  return findings;
}

}  // namespace wavebench::page
