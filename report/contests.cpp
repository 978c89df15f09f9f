#include "report/contests.h"

#include <algorithm>

#include "core/text.h"

namespace wavebench::page {
namespace {

/// The settings that say what is computed. The rest say how.
const CaseName::Keys job_settings{"taps", "masks", "samples", "input"};

bool competes(const CaseName& name) {
  return name.word(0) == "conv" && !name.word(3).empty() && !has_hot_cache(name);
}

Contest& contest_of(Groups<Contest>& contests, const CaseName& name) {
  const bool on_gpu = is_gpu_engine(name) && !is_end_to_end(name);
  Contest& contest = contests[(on_gpu ? "gpu " : "host ") + job_name(name)];
  contest.title = job_name(name);
  contest.on_gpu = on_gpu;
  return contest;
}

/// Each kernel is ranked once: under its own engine's name, or else under the first that borrowed it.
void enter(Contest& contest, const Case& item) {
  const auto is_same_kernel = [lender = item.lender()](const Case* rival) {
    return !lender.empty() && (rival->parts.word(1) == lender || rival->lender() == lender);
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
  std::erase_if(cases, [](const Case* item) { return !competes(item->parts); });
  for (const Case* item : cases) contest_of(groups, item->parts);  // Keeps the order in which they ran.
  std::ranges::stable_partition(cases, [](const Case* item) { return item->lender().empty(); });
  for (const Case* item : cases) enter(contest_of(groups, item->parts), *item);
  for (const auto& [untimed, list] :
       {std::pair{&run.failed, &Contest::failed}, {&run.skipped, &Contest::skipped}}) {
    for (const UntimedCase& item : *untimed) {
      const CaseName name(item.name);
      if (run.is_ours && competes(name)) (contest_of(groups, name).*list).push_back(contender_name(name));
    }
  }
  std::vector<Contest> contests;
  for (const auto& [key, contest] : groups) {
    if (contest.ranking.empty() && contest.unranked.empty() && contest.failed.empty()) continue;
    std::ranges::stable_sort(contests.emplace_back(contest).ranking, {}, &Case::median_seconds);
  }
  return contests;
}

std::string job_name(const CaseName& name) {
  return name.word(2) + "/" + name.word(3) + name.settings_among(job_settings);
}

std::string contender_name(const CaseName& name, CaseName::Keys left_out) {
  left_out.insert(left_out.end(), job_settings.begin(), job_settings.end());
  return name.word(1) + name.settings_except(left_out);
}

std::string credited_name(const Case& item) {
  if (item.lender().empty()) return contender_name(item.parts);
  return item.lender() + item.parts.settings_among({"timing"});
}

std::optional<double> cpu_threads(const Case& item) {
  if (is_gpu_engine(item.parts)) return std::nullopt;
  const std::optional<double> counted = item.counter("threads");
  return counted ? counted : item.parts.number("threads");
}

std::string threads_caption(const Cases& cases) {
  std::map<double, std::vector<std::string>, std::greater<>> contenders;
  for (const Case* item : cases) {
    const std::optional<double> threads = cpu_threads(*item);
    const std::string name = contender_name(item->parts);
    if (threads && std::ranges::count(contenders[*threads], name) == 0) contenders[*threads].push_back(name);
  }
  if (contenders.size() < 2) return "";
  std::vector<std::string> parts;
  parts.reserve(contenders.size());
  for (const auto& [threads, names] : contenders)
    parts.push_back(threads_text(threads) + " for " + list_text(names, 3));
  return "Not like for like: " + join(parts, "; ") + ".";
}

std::string borrowing_caption(const Cases& cases) {
  Groups<std::vector<std::string>> places;
  for (const Case* item : cases) {
    if (item->ran_note().empty()) continue;
    const std::string taps = item->parts.setting("taps");
    const std::string place = taps.empty() ? item->parts.word(2) : taps + " taps";
    std::vector<std::string>& known = places[item->parts.word(1) + " " + item->ran_note()];
    if (std::ranges::count(known, place) == 0) known.push_back(place);
  }
  std::vector<std::string> sentences;
  for (const auto& [claim, where] : places) sentences.push_back(claim + " on " + list_text(where, 4) + ".");
  return join(sentences, " ");
}

bool is_gpu_engine(const CaseName& name) { return name.word(1).starts_with("gpu-"); }

bool is_end_to_end(const CaseName& name) { return name.setting("timing") == "end-to-end"; }

bool has_hot_cache(const CaseName& name) { return name.setting("cache") == "hot"; }

// The first three are in nearly every report, and keep their looks from one to the next.
EngineStyles::EngineStyles() : contenders_{"cpu", "fftw", "direct"} {}

int EngineStyles::operator()(const std::string& contender) {
  if (std::ranges::find(contenders_, contender) == contenders_.end()) contenders_.push_back(contender);
  return static_cast<int>(std::ranges::find(contenders_, contender) - contenders_.begin());
}

}  // namespace wavebench::page
