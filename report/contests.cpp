#include "report/contests.h"

#include <algorithm>

#include "core/text.h"

namespace wavebench::page {
namespace {

/// The settings that say what is computed. The rest say how.
const CaseId::Keys job_settings{"taps", "masks", "samples", "signals", "input", "hop", "output"};

bool competes(const Run& run, const CaseId& id) {
  return id.kind == "conv" && !id.workload.empty() && !has_hot_cache(id) && !run.is_tuned(id);
}

Contest& contest_of(Groups<Contest>& contests, const Run& run, const CaseId& id) {
  const bool on_gpu = run.gpu_engines.contains(id.subject) && !is_end_to_end(id);
  Contest& contest = contests[(on_gpu ? "gpu " : "host ") + job_of(id).name()];
  contest.job = job_of(id);
  contest.on_gpu = on_gpu;
  return contest;
}

/// Each kernel is ranked once: under its own engine's name, or else under the first that borrowed it.
void enter(Contest& contest, const Case& item) {
  const auto is_same_kernel = [lender = item.lender()](const Case* rival) {
    return !lender.empty() && (rival->id.subject == lender || rival->lender() == lender);
  };
  const bool is_ranked = !item.is_implausible() && std::ranges::none_of(contest.ranking, is_same_kernel);
  (is_ranked ? contest.ranking : contest.unranked).push_back(&item);
}

}  // namespace

bool Contest::is_close() const {
  return ranking.size() > 1 && ranking[1]->min_seconds <= ranking[0]->max_seconds;
}

std::vector<Contest> find_contests(const Run& run) {
  Groups<Contest> groups;
  Cases cases = run.of_kind("conv");
  std::erase_if(cases, [&](const Case* item) { return !competes(run, item->id); });
  for (const Case* item : cases) contest_of(groups, run, item->id);  // Keeps the order in which they ran.
  std::ranges::stable_partition(cases, [](const Case* item) { return item->lender().empty(); });
  for (const Case* item : cases) enter(contest_of(groups, run, item->id), *item);
  for (const UntimedCase& item : run.failed) {
    const CaseId id = CaseId::parse(item.name);
    if (run.is_ours && competes(run, id))
      contest_of(groups, run, id).failed.push_back(contender_of(id).name());
  }
  for (const UntimedCase& item : run.skipped) {
    const CaseId id = CaseId::parse(item.name);
    if (!run.is_ours || !competes(run, id)) continue;
    Contest& contest = contest_of(groups, run, id);
    // Without a GPU, every chart would otherwise list every GPU engine.
    if (contest.on_gpu || !run.gpu_engines.contains(id.subject))
      contest.skipped.push_back(contender_of(id).name());
  }
  std::vector<Contest> contests;
  for (const auto& [key, contest] : groups) {
    if (contest.ranking.empty() && contest.unranked.empty() && contest.failed.empty()) continue;
    std::ranges::stable_sort(contests.emplace_back(contest).ranking, {}, &Case::median_seconds);
  }
  return contests;
}

CaseId job_of(const CaseId& id) {
  return {.workload = id.workload, .precision = id.precision, .settings = id.settings_among(job_settings)};
}

CaseId contender_of(const CaseId& id) {
  return {.subject = id.subject, .settings = id.without(job_settings).settings};
}

CaseId credited_contender(const Case& item) {
  if (item.lender().empty()) return contender_of(item.id);
  return {.subject = item.lender(), .settings = item.id.settings_among({"timing"})};
}

std::optional<double> cpu_threads(const Case& item) {
  if (item.is_on_gpu) return std::nullopt;
  const std::optional<double> counted = item.counter("threads");
  return counted ? counted : item.id.number("threads");
}

std::string threads_caption(const Cases& cases) {
  std::map<double, std::vector<std::string>, std::greater<>> contenders;
  for (const Case* item : cases) {
    const std::optional<double> threads = cpu_threads(*item);
    const std::string name = contender_of(item->id).name();
    if (threads && std::ranges::count(contenders[*threads], name) == 0) contenders[*threads].push_back(name);
  }
  if (contenders.size() < 2) return "";
  const auto part = [](const auto& group) {
    return threads_text(group.first) + " for " + list_text(group.second, 3);
  };
  return "Not like for like: " + join(texts_of(contenders, part), "; ") + ".";
}

std::string borrowing_caption(const Cases& cases) {
  Groups<std::vector<std::string>> places;
  for (const Case* item : cases) {
    if (item->ran_note().empty()) continue;
    const std::string taps = item->id.setting("taps");
    const std::string place = taps.empty() ? item->id.workload : taps + " taps";
    std::vector<std::string>& known = places[item->id.subject + " " + item->ran_note()];
    if (std::ranges::count(known, place) == 0) known.push_back(place);
  }
  const auto sentence = [](const auto& claim) {
    return claim.first + " on " + list_text(claim.second, 4) + ".";
  };
  return join(texts_of(places, sentence), " ");
}

bool is_end_to_end(const CaseId& id) { return id.setting("timing") == "end-to-end"; }

bool has_hot_cache(const CaseId& id) { return id.setting("cache") == "hot"; }

// The first three are in nearly every report, and keep their looks from one to the next.
EngineStyles::EngineStyles() : contenders_{"cpu", "fftw", "direct"} {}

int EngineStyles::operator()(const std::string& contender) {
  if (std::ranges::find(contenders_, contender) == contenders_.end()) contenders_.push_back(contender);
  return static_cast<int>(std::ranges::find(contenders_, contender) - contenders_.begin());
}

}  // namespace wavebench::page
