#include <algorithm>

#include "core/text.h"
#include "report/doubts.h"
#include "report/sections/sections.h"
#include "results/host_check.h"

namespace wavebench::page {
namespace {

using Untimed = std::vector<UntimedCase>;

/// The run's cases, and then the conformance cases under their engines' names.
Untimed gather(Untimed cases, Validations validations, Untimed ValidatedEngine::*list) {
  for (const ValidatedEngine& engine : all_engines(validations)) {
    for (const UntimedCase& item : engine.*list) {
      cases.push_back({"validate/" + engine.name + "/" + item.name, item.reason});
    }
  }
  return cases;
}

Untimed all_failures(const Run& run, Validations validations) {
  Untimed failures = gather(run.failed, validations, &ValidatedEngine::failed);
  for (const Validation& validation : validations) {
    const auto is_sound = [](const ValidatedEngine& engine) { return engine.failed.empty(); };
    if (validation.has_failed && std::ranges::all_of(validation.engines, is_sound)) {
      failures.push_back(
          {"validate", "its file's verdict is 'failed', though no engine failed: see the findings"});
    }
  }
  return failures;
}

/// The commonest first. A cause is a reason's first clause: what follows is advice, which differs by case.
std::vector<std::pair<std::string, Untimed>> skips_by_cause(const Run& run, Validations validations) {
  Groups<Untimed> causes;
  for (const UntimedCase& item : gather(run.skipped, validations, &ValidatedEngine::skipped)) {
    if (is_right_on_host(item)) continue;
    const std::string cause(trim(split(item.reason, ';').front()));
    causes[cause.empty() ? "no reason was given" : cause].push_back(item);
  }
  return causes.largest_first();
}

std::string worst_error(const Run& run) {
  std::optional<double> worst;
  for (const auto& [name, item] : run.cases) {
    if (item.is_checked) worst = std::max(worst, item.counter("error_ratio"));
  }
  return worst ? " The worst error is " + percent_text(*worst) + " of what is allowed." : "";
}

std::string passes(std::size_t timed, std::size_t on_host, Validations validations) {
  std::size_t conforming = 0;
  for (const ValidatedEngine& engine : all_engines(validations)) conforming += engine.passed;
  std::vector<std::string> counts;
  if (timed > 0) counts.push_back(count_text(timed, "timed case"));
  if (on_host > 0) counts.push_back(count_text(on_host, "untimed case") + " on the host layer");
  if (conforming > 0) counts.push_back(count_text(conforming, "conformance case"));
  return list_text(counts, 3);
}

// A card has room for a line or two. The section has the whole reason.
constexpr std::size_t card_bytes = 48;

Cell verdict_cell(const ValidatedEngine& engine, const Validation& validation) {
  if (!engine.failed.empty() || engine.verdict == "failed") return {.text = "failed", .tone = Tone::bad};
  if (engine.is_incomplete()) return {.text = "incomplete", .tone = Tone::warning};
  if (engine.passed == 0 || engine.verdict == "skipped") return {"skipped"};
  const std::vector<Doubt> doubts = doubts_about(engine, validation);
  if (!doubts.empty()) return {.text = "passed", .note = doubts.front().answer, .tone = Tone::warning};
  return {.text = "passed", .tone = Tone::good};
}

}  // namespace

Answer validation_answer(const Run& run, Validations validations) {
  const std::string question = "Did everything validate?";
  const auto unchecked = static_cast<std::size_t>(
      std::ranges::count_if(run.cases, [](const auto& named) { return !named.second.is_checked; }));
  const std::string passed =
      passes(run.cases.size() - unchecked, count_right_on_host(run.skipped), validations);
  const Untimed failures = all_failures(run, validations);
  if (!failures.empty()) {
    const auto names =
        texts_of(failures, [](const UntimedCase& item) { return abridged(item.name, card_bytes); });
    return {question, "No: " + std::to_string(failures.size()) + " failed",
            list_text(names, 2) + "." + (passed.empty() ? "" : " " + passed + " passed."), Tone::bad,
            "failures"};
  }
  if (unchecked > 0) {
    return {question, "Unknown",
            count_text(unchecked, "case") +
                " of another tool reported no error, but wavebench did not check the output." +
                (passed.empty() ? "" : " " + passed + " passed."),
            Tone::warning, "cases"};
  }
  if (passed.empty())
    return {question, "Nothing ran", "There is no time to report.", Tone::warning, "skipped"};
  const std::size_t findings = all_findings(run, validations).size();
  const std::string detail = passed + " passed." + worst_error(run) +
                             (findings == 0 ? "" : " " + count_text(findings, "platform finding") + ".");
  const std::vector<Doubt> doubts = find_doubts(run, validations);
  if (doubts.empty())
    return {question, "Yes", detail, Tone::good, validations.empty() ? "cases" : "conformance"};
  std::string reasons;
  for (const Doubt& doubt : doubts) reasons += doubt.title + ". ";
  return {question, doubts.front().answer, reasons + detail, Tone::warning, doubts.front().section};
}

Answer skips_answer(const Run& run, Validations validations) {
  const std::string question = "What was not run?";
  std::size_t count = 0;
  std::vector<std::string> causes;
  for (const auto& [cause, cases] : skips_by_cause(run, validations)) {
    count += cases.size();
    causes.push_back(abridged(cause.substr(0, cause.find(": ")), card_bytes) + " (" +
                     std::to_string(cases.size()) + ")");
  }
  if (run.is_partial) {
    return {question, "Unknown",
            "The run was interrupted." +
                (count == 0 ? "" : " Besides, it skipped " + count_text(count, "case") + "."),
            Tone::warning, "skipped"};
  }
  if (count == 0) return {question, "No skips", "No case that was asked for was skipped."};
  return {question, count_text(count, "case"), "Why: " + list_text(causes, 2) + ".", Tone::plain, "skipped"};
}

Section failures_section(const Run& run, Validations validations) {
  Table table{"Failures", {{"case", Column::name}, {"what went wrong", Column::prose}}};
  for (const UntimedCase& item : all_failures(run, validations)) {
    table.rows.push_back({{.text = item.name, .tone = Tone::bad}, {item.reason}});
  }
  return {"failures", table.title, "A case that failed has no time.", {table}};
}

Section skips_section(const Run& run, Validations validations) {
  Notes block;
  for (const auto& [cause, cases] : skips_by_cause(run, validations)) {
    Note& note = block.emplace_back(Note{count_text(cases.size(), "case") + ": " + cause});
    for (const UntimedCase& item : cases) {
      note.items.push_back(item.name +
                           (item.reason == cause || item.reason.empty() ? "" : ": " + item.reason));
    }
    note.preview = list_text(texts_of(cases, &UntimedCase::name), 2);
  }
  return {"skipped", "Not run", "", {block}};
}

Section host_checks_section(const Run& run) {
  Table table{"Checked on the host layer", {{"case", Column::name}}};
  for (const UntimedCase& item : run.skipped) {
    if (!is_right_on_host(item)) continue;
    table.rows.push_back({{.text = item.name, .note = borrowed_kernels(item)}});
  }
  return {
      "host",
      table.title,
      "These GPU cases gave right output with their kernels running on the CPU. That says nothing of their "
      "speed on a GPU, so they have no time.",
      {table}};
}

Section conformance_section(Validations validations) {
  Table table{"Conformance",
              {{"engine", Column::name},
               {"verdict", Column::text},
               {"passed"},
               {"failed"},
               {"skipped"},
               {"error ratio"}}};
  const auto count = [](std::size_t n) { return Cell{std::to_string(n), static_cast<double>(n)}; };
  for (const Validation& validation : validations) {
    for (const ValidatedEngine& engine : validation.engines) {
      const std::string limit =
          engine.tolerance == 1 ? "" : "of " + times_text(engine.tolerance) + " the limit";
      table.rows.push_back(
          {{.text = engine.name, .note = engine.on_host ? "kernels ran on the CPU" : ""},
           verdict_cell(engine, validation),
           count(engine.passed),
           count(engine.failed.size()),
           count(engine.skipped.size()),
           {engine.error_ratio ? number_text(*engine.error_ratio) : "", engine.error_ratio, limit}});
    }
  }
  return {"conformance",
          table.title,
          "From wavebench validate. The error ratio is the worst error over its limit: up to 1 passes.",
          {table}};
}

Section findings_section(const Run& run, Validations validations) {
  Notes block;
  for (const auto& [name, detail] : all_findings(run, validations))
    block.push_back({name, detail, Tone::warning});
  return {"findings",
          "Platform findings",
          "Known faults and limits of this machine's own libraries. Your programs may meet them.",
          {block}};
}

}  // namespace wavebench::page
