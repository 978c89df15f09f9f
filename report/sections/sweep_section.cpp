#include <array>

#include "core/text.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

/// Something that `wavebench run` can vary. A name omits a default value, so the counter supplies it.
struct Sweep {
  const char* setting;
  const char* counter;
  const char* title;
  const char* axis;
};

constexpr std::array sweeps{Sweep{"taps", "max_taps", "by mask length", "taps in a mask"},
                            Sweep{"samples", "samples", "by signal length", "samples"},
                            Sweep{"masks", "masks", "by number of masks", "masks"},
                            Sweep{"threads", "threads", "by threads", "threads"}};

std::string without(const CaseId& id, const Sweep& sweep) { return id.without({sweep.setting}).name(); }

// A change of lead counts only between values at which the launches of the two do not overlap.
void add_crossings(std::vector<std::string>& found, const std::pair<std::string, Curve>& first,
                   const std::pair<std::string, Curve>& second, const Sweep& sweep) {
  const std::string* leader = nullptr;
  double last_led = 0;
  for (const auto& [x, time] : first.second) {
    const auto other = second.second.find(x);
    if (other == second.second.end()) continue;
    if (time.high >= other->second.low && other->second.high >= time.low) continue;
    const std::string* ahead = time.value < other->second.value ? &first.first : &second.first;
    if (leader != nullptr && leader != ahead) {
      found.push_back(*ahead + " overtakes " + *leader + " between " + size_text(last_led) + " and " +
                      size_text(x) + " " + sweep.setting);
    }
    leader = ahead;
    last_led = x;
  }
}

std::string crossings(const Groups<Curve>& curves, const Sweep& sweep) {
  if (curves.size() < 2) return {};
  std::vector<std::string> found;
  for (auto first = curves.begin(); first != curves.end(); ++first) {
    for (auto second = first + 1; second != curves.end(); ++second)
      add_crossings(found, *first, *second, sweep);
  }
  return found.empty() ? "No engine clearly overtakes another in this range." : list_text(found, 4) + ".";
}

std::optional<Plot> sweep_plot(const Run& run, const std::string& job, const Cases& cases, const Sweep& sweep,
                               EngineStyles& styles) {
  Groups<Curve> curves;
  Curve floor;
  bool is_swept = false;
  std::map<std::string, double> first_places;
  for (const Case* item : cases) {
    const auto named = item->id.number(sweep.setting);
    const auto x = named ? named : item->counter(sweep.counter);
    if (!x) continue;
    const auto first = first_places.try_emplace(without(contender_of(item->id), sweep), *x).first;
    is_swept = is_swept || first->second != *x;
    // A borrowed kernel's time is a point of the lender's curve, unless that has one of its own there.
    Curve& curve = curves[without(credited_contender(*item), sweep)];
    if (item->lender().empty() || !curve.contains(*x)) curve[*x] = item->time();
    const Case* limit = item->is_on_gpu ? nullptr : run.cases.find(item->label("floor"));
    if (limit != nullptr) floor.try_emplace(*x, limit->time());
  }
  if (!is_swept) return std::nullopt;
  const std::string threads = sweep.setting == std::string_view("threads") ? "" : threads_caption(cases);
  Plot plot{job + " " + sweep.title,
            join_given({crossings(curves, sweep), threads, borrowing_caption(cases)}, " "),
            {sweep.axis, size_text, Axis::sizes},
            {"time", seconds_text}};
  for (const auto& [name, curve] : curves) plot.series.push_back(to_series(name, styles(name), curve));
  if (!floor.empty()) plot.series.push_back(to_series("floor", floor_style, floor));
  return plot;
}

}  // namespace

Section sweep_section(const Run& run, EngineStyles& styles) {
  Charts block;
  for (const Sweep& sweep : sweeps) {
    Groups<Cases> jobs;
    for (const Case* item : run.of_kind("conv")) {
      if (!has_hot_cache(item->id) && !item->is_implausible())
        jobs[without(job_of(item->id), sweep)].push_back(item);
    }
    for (const auto& [job, cases] : jobs) {
      if (auto plot = sweep_plot(run, job, cases, sweep, styles)) block.emplace_back(std::move(*plot));
    }
  }
  return {"crossover",
          "Crossover and scaling",
          "Lower is faster. Each time is the median of the launches, with their range.",
          {block}};
}

}  // namespace wavebench::page
