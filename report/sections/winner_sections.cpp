#include <algorithm>

#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

using Chosen = std::vector<const Contest*>;

Chosen won_contests(Contests contests, bool on_gpu) {
  Chosen chosen;
  for (const Contest& contest : contests) {
    if (!contest.ranking.empty() && contest.on_gpu == on_gpu) chosen.push_back(&contest);
  }
  // A sweep has as many points as someone cared to ask for, and must not outvote the workloads.
  const auto is_swept = [](const Contest* contest) { return !contest->winner().id.setting("taps").empty(); };
  if (!std::ranges::all_of(chosen, is_swept)) std::erase_if(chosen, is_swept);
  return chosen;
}

std::optional<double> lead(const Contest& contest) {
  if (contest.ranking.size() < 2 || !(contest.winner().median_seconds > 0)) return std::nullopt;
  return contest.ranking[1]->median_seconds / contest.winner().median_seconds;
}

/// "2 threads against 1", or "" unless the winner and the runner-up are known to differ.
std::string thread_odds(const Contest& contest) {
  if (contest.ranking.size() < 2) return "";
  const auto first = cpu_threads(contest.winner());
  const auto second = cpu_threads(*contest.ranking[1]);
  return first && second && first != second ? threads_text(*first) + " against " + number_text(*second) : "";
}

/// Each winner's contests, the most successful first.
std::vector<std::pair<std::string, Chosen>> winners(const Chosen& contests) {
  Groups<Chosen> groups;
  for (const Contest* contest : contests)
    groups[credited_contender(contest->winner()).name()].push_back(contest);
  return groups.largest_first();
}

/// What makes a lead other than one engine against another on equal terms.
std::string lead_terms(const Chosen& wins) {
  Groups<Chosen> terms;
  for (const Contest* contest : wins) {
    terms[thread_odds(*contest)].push_back(contest);
    if (const Case& winner = contest->winner(); !winner.ran_note().empty())
      terms[winner.id.subject + ", which " + winner.ran_note()].push_back(contest);
  }
  std::vector<std::string> texts;
  for (const auto& [term, contests] : terms) {
    if (!term.empty())
      texts.push_back(
          term + (contests.size() < wins.size() ? " on " + count_text(contests.size(), "workload") : ""));
  }
  return texts.empty() ? "" : " That is " + list_text(texts, 3) + ".";
}

std::string lead_text(const Chosen& wins) {
  std::vector<double> leads;
  for (const Contest* contest : wins) {
    if (const auto ratio = lead(*contest)) leads.push_back(*ratio);
  }
  if (leads.empty()) return ", where no other engine was timed.";
  const auto [least, most] = std::ranges::minmax(leads);
  const auto close = std::ranges::count_if(wins, &Contest::is_close);
  return ", at " + times_text(least) + (least == most ? "" : " to " + times_text(most)) +
         " the speed of the runner-up." +
         (close == 0 ? "" : " Within the spread of the launches on " + std::to_string(close) + ".");
}

Answer fastest_answer(const Chosen& contests, const Chosen& kernels) {
  const auto ranked = winners(contests);
  const Chosen& wins = ranked.front().second;
  std::string detail = "On " + std::to_string(wins.size()) + " of " + count_text(contests.size(), "workload");
  if (wins.size() == 1) detail = "On " + wins.front()->job.name();
  detail += lead_text(wins) + lead_terms(wins);
  std::vector<std::string> others;
  for (const auto& [name, won] : std::span(ranked).subspan(1)) {
    others.push_back(name + " on " +
                     (won.size() == 1 ? won.front()->job.name() : std::to_string(won.size())));
  }
  if (!others.empty()) detail += " Otherwise " + list_text(others, 3) + ".";
  if (!kernels.empty()) detail += " Among GPU kernels: " + winners(kernels).front().first + ".";
  return {contests.front()->on_gpu ? "Which GPU kernel is fastest?" : "Which engine is fastest?",
          ranked.front().first, detail, Tone::plain, "fastest"};
}

Answer floor_answer(Chosen contests) {
  const std::string question = "How far from the floor?";
  std::erase_if(contests, [](const Contest* contest) { return !contest->winner().floor_ratio; });
  if (contests.empty()) {
    return {question, "Not measured",
            "The run has no limit/ case for these workloads: let --filter match them."};
  }
  const auto ratio = [](const Contest* contest) { return *contest->winner().floor_ratio; };
  std::ranges::stable_sort(contests, {}, ratio);
  const auto headline =
      std::ranges::find(contests, CaseId{.workload = "morlet", .precision = "f32"}, &Contest::job);
  const Contest* shown = headline != contests.end() ? *headline : contests[contests.size() / 2];
  std::string detail = "The time of " + credited_contender(shown->winner()).name() + " on " +
                       shown->job.name() + " over that of just writing the output.";
  if (contests.size() > 1) {
    detail += " All workloads: " + times_text(ratio(contests.front())) + " to " +
              times_text(ratio(contests.back())) + ".";
  }
  return {question, times_text(ratio(shown)), detail, Tone::plain, "fastest"};
}

Cell contender_cell(const Case& item) {
  return {.text = contender_of(item.id).name(), .note = item.ran_note()};
}

std::vector<Cell> winner_row(const Contest& contest) {
  const Cell workload{.text = contest.job.name(), .note = contest.on_gpu ? "GPU kernels" : ""};
  if (contest.ranking.empty()) {
    Cell none{.text = "none passed", .tone = Tone::bad};
    if (!contest.unranked.empty())
      none = {.text = "none ranked", .note = implausible_note, .tone = Tone::warning};
    return {workload, none, {}, {}, {}, {}, {}, {}};
  }
  const Case& winner = contest.winner();
  const auto rate = winner.rate();
  const auto ratio = lead(contest);
  return {workload,
          contender_cell(winner),
          {winner.floor_ratio ? times_text(*winner.floor_ratio) : "", winner.floor_ratio},
          {seconds_text(winner.median_seconds), winner.median_seconds},
          spread_cell(winner),
          rate ? Cell{rate_format(winner.rate_unit())(rate->value), rate->value} : Cell{},
          contest.ranking.size() > 1 ? contender_cell(*contest.ranking[1]) : Cell{},
          {ratio ? times_text(*ratio) : "", ratio,
           join_given({thread_odds(contest), contest.is_close() ? "within the spread" : ""}, ", ")}};
}

}  // namespace

std::vector<Answer> speed_answers(const Run& run, Contests contests) {
  const Chosen host = won_contests(contests, false);
  const Chosen kernels = won_contests(contests, true);
  if (!host.empty()) return {fastest_answer(host, kernels), floor_answer(host)};
  if (!kernels.empty()) return {fastest_answer(kernels, {}), floor_answer(kernels)};
  if (std::ranges::any_of(contests, [](const Contest& contest) { return !contest.unranked.empty(); })) {
    return {{"Which engine is fastest?", "Cannot tell", "Every engine's time is far below the floor.",
             Tone::warning, "fastest"}};
  }
  if (run.cases.size() == 0) return {};

  std::vector<double> times;
  for (const auto& [name, item] : run.cases) times.push_back(item.median_seconds);
  const auto [least, most] = std::ranges::minmax(times);
  const std::string span = least == most ? "In " : "From " + seconds_text(least) + " to ";
  return {{"What was timed?", count_text(times.size(), "case"),
           span + seconds_text(most) + " an iteration." +
               (run.is_ours ? " No convolution engine is among them." : ""),
           Tone::plain, "cases"}};
}

Section winners_section(Contests contests) {
  Table table{"Fastest engines",
              {{"workload", Column::name},
               {"fastest", Column::name},
               {"over floor"},
               {"time"},
               {"spread"},
               {"rate"},
               {"runner-up", Column::name},
               {"lead"}}};
  for (const Contest& contest : contests) table.rows.push_back(winner_row(contest));
  return {"fastest",
          table.title,
          "The floor is the time of just writing the output, in the same launch. Machines drift: "
          "trust the lead more than the time, or the ratio to the floor.",
          {table}};
}

}  // namespace wavebench::page
