#include <algorithm>

#include "compare/history_output.h"
#include "report/sections/sections.h"

namespace wavebench::page {

Answer history_answer(const History& history, const Comparison& comparison, Answer pairwise, const Run& run) {
  if (history.files <= 2) return pairwise;
  const std::vector<const LevelChange*> lasting = history.lasting_slowdowns();
  const bool is_worse = !history.slower.empty() || !lasting.empty();
  if (history.files < files_for_noise && (!is_worse || pairwise.tone == Tone::bad)) return pairwise;

  // A comparison also fails for wrong results and lost accuracy, which a history does not look at.
  Comparison untimed = comparison;
  untimed.cases.clear();
  const bool is_broken = outcome(untimed) == GateOutcome::failed;
  if (!is_worse && (is_broken || history.judged == 0)) return pairwise;

  const auto answer = [&](const std::string& text, Tone tone, const std::string& doubt = "") {
    return Answer{
        "Did it get worse over " + count_text(history.files, "file") + "?", text,
        doubt + headline(history) + (is_broken ? " The last two files alone: " + pairwise.detail : ""), tone,
        "trend"};
  };
  if (is_worse) {
    const LevelChange& worst = history.slower.empty() ? *lasting.front() : history.slower.front();
    return answer("Worse since " + describe_commit(worst, worst.first), Tone::bad);
  }
  if (history.partial) return answer("Cannot tell", Tone::warning);
  if (!run.where(&Case::is_implausible).empty())
    return answer("Cannot tell", Tone::warning, "A time is far below the floor. ");
  if (!history.suspects.empty()) return answer("Slow, not yet confirmed", Tone::warning);
  if (std::ranges::any_of(history.changes, &LevelChange::is_back))
    return answer("Recovered, not yet confirmed", Tone::plain);
  if (outcome(comparison) == GateOutcome::failed) {
    return answer(
        "No lasting slowdown", Tone::plain,
        "The newest file is slower than the one before, but not clearly slower than the stable stretch. ");
  }
  const bool has_slowed =
      std::ranges::any_of(history.changes, [](const LevelChange& change) { return change.ratio > 1; });
  if (has_slowed || !history.undecided.empty()) return answer("No slowdown remains", Tone::plain);
  const bool has_doubts = !history.order_doubt.empty() || !history.zeros.empty();
  return answer("No worse", has_doubts ? Tone::warning : Tone::good);
}

}  // namespace wavebench::page
