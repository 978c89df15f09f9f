#include <algorithm>

#include "report/sections/mpi_charts.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

// So few operations read best in one plot. More get a plot each.
constexpr std::size_t most_operations_together = 4;

Measure latency() {
  return {{"time of the slowest rank", seconds_text}, [](const Case& item) { return item.time(); }};
}

Measure counter_measure(const Axis& axis, const std::string& counter) {
  return {axis, [counter](const Case& item) { return item.spread(counter); }};
}

Measure bandwidth() { return counter_measure({"bandwidth", rate_format("B/s")}, "bytes_per_second"); }

/// A rate is drawn as a bar from zero where it is not a curve.
Measure as_bars(Measure measure) {
  measure.axis.scale = Axis::linear;
  return measure;
}

std::string time_note(const Case& item) { return seconds_text(item.median_seconds) + " each"; }

Cases cases_of(const Run& run, const std::string& operation) {
  Cases cases = run.of_kind("mpi");
  std::erase_if(cases, [&](const Case* item) { return item->id.subject != operation; });
  return cases;
}

Groups<Cases> by_operation(const Cases& cases) {
  Groups<Cases> operations;
  for (const Case* item : cases) operations[item->id.subject].push_back(item);
  return operations;
}

Charts size_plots(const Cases& cases) {
  Charts block;
  const Groups<Cases> operations = by_operation(cases);
  if (operations.size() > 1 && operations.size() <= most_operations_together) {
    add_plot(block, "Latency by size", cases, "bytes", latency());
    add_plot(block, "Bandwidth by size", cases, "bytes", bandwidth());
    return block;
  }
  for (const auto& [operation, sized] : operations) {
    add_plot(block, operation + ": latency", sized, "bytes", latency());
    add_plot(block, operation + ": bandwidth", sized, "bytes", bandwidth());
  }
  return block;
}

std::string shared_array_note(const Case& item) {
  const auto saved = item.counter("saved_bytes");
  if (saved && *saved > 0) return bytes_text(*saved) + " saved";
  return {};
}

}  // namespace

Section messages_section(const Run& run) {
  Cases cases = run.of_kind("mpi");
  std::erase_if(cases, [](const Case* item) {
    const std::string operation = item->id.subject;
    return operation == "counter" || operation == "lock" || operation == "transform" ||
           operation == "overhead";
  });
  const Charts by_size = size_plots(take_curves(cases, "bytes"));

  Charts rest;
  Cases reads = cases_of(run, "shared");
  std::erase_if(reads, [](const Case* item) { return !item->id.workload.starts_with("read"); });
  std::erase_if(cases, [&](const Case* item) { return std::ranges::count(reads, item) > 0; });
  add_plot(rest, "Latency by ranks", take_curves(cases, "ranks"), "ranks", latency());
  add_rows(rest, "Latency at one size", cases, latency());
  add_rows(rest, "Reading a shared array", reads, as_bars(bandwidth()), shared_array_note);
  add_rows(rest, "The cost of our wrappers", cases_of(run, "overhead"),
           counter_measure({"time over that of raw MPI calls", times_text}, "raw_ratio"), {},
           Reference{1, "within 5% of raw MPI", 0.05});
  return {"messages",
          "MPI latency and bandwidth",
          "Each value is the median of the launches, with their range. inter is an intercommunicator.",
          {by_size, rest}};
}

Section contention_section(const Run& run) {
  const Measure throughput = counter_measure({"operations a second", rate_format("/s")}, "items_per_second");
  const Measure fairness = counter_measure({"fairness", number_text, Axis::linear}, "fairness");
  Charts plots;
  Charts rows;
  for (const std::string operation : {"counter", "lock"}) {
    Cases cases = cases_of(run, operation);
    const Cases scaled = take_curves(cases, "ranks");
    add_plot(plots, operation + ": throughput", scaled, "ranks", throughput);
    add_plot(plots, operation + ": fairness", scaled, "ranks", fairness);
    add_rows(rows, operation + ": throughput", cases, throughput, time_note);
    add_rows(rows, operation + ": fairness", cases, fairness, {}, Reference{1, "equal shares"});
  }
  Section section{
      "contention", "MPI counters and locks",
      "Fairness is the fewest operations that a rank completed over the most: 1 is fair, and 0 is "
      "starvation."};
  if (plots.empty()) {
    section.introduction +=
        " For scaling curves, give wavebench report --merge the files of several --ranks.";
  }
  section.blocks = {plots, rows};
  return section;
}

Section distributed_section(const Run& run) {
  const Measure throughput =
      counter_measure({"output coefficients a second", rate_format("/s"), Axis::linear}, "items_per_second");
  const Cases all = cases_of(run, "transform");
  Cases cases = all;
  Charts block;
  add_plot(block, "Scaling", take_curves(cases, "ranks"), "ranks", throughput);
  add_rows(block, "Throughput", cases, throughput, time_note);
  add_rows(block, "Speed-up", all,
           counter_measure(
               {"speed over that of one rank, with plans kept and no file written", times_text, Axis::linear},
               "speedup"));
  return {"distributed", "Distributed transform", "", {block}};
}

}  // namespace wavebench::page
