#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <variant>

#include "core/text.h"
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
    add_plot(block, "Other operations: latency", cases, "bytes", latency());
    add_plot(block, "Other operations: bandwidth", cases, "bytes", bandwidth());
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

/// Moves to the result the cases of which that is true.
Cases take_where(Cases& cases, const std::function<bool(const Case&)>& holds) {
  Cases taken;
  std::ranges::copy_if(cases, std::back_inserter(taken), [&](const Case* item) { return holds(*item); });
  std::erase_if(cases, [&](const Case* item) { return holds(*item); });
  return taken;
}

/// Plots the cases against their size, or else against their ranks, or else gives each a row.
void add_chart(Charts& block, const std::string& title, Cases cases, const Measure& measure) {
  // More curves than this are hard to tell apart, so each operation then gets its own plot.
  constexpr std::size_t most_curves = 8;
  for (const std::string along : {"bytes", "ranks"}) {
    if (Cases copy = cases; take_curves(copy, along).empty()) continue;
    const Cases plotted =
        take_where(cases, [&](const Case& item) { return item.id.number(along).has_value(); });
    std::set<std::string> curves;
    for (const Case* item : plotted) curves.insert(item->id.without({along}).name());
    const Groups<Cases> operations = by_operation(plotted);
    if (curves.size() <= most_curves || operations.size() == 1) {
      add_plot(block, title, plotted, along, measure);
      break;
    }
    for (const auto& [operation, own] : operations)
      add_plot(block, join({title, operation}, ": "), own, along, measure);
    break;
  }
  add_rows(block, title, cases, measure);
}

/// Takes the cases that match those of the OSU and Intel benchmarks, and ping-pong, which must not pass for
/// one.
Charts standard_charts(Cases& cases) {
  const auto take = [&cases](const std::set<std::string>& operations) {
    return take_where(cases, [&](const Case& item) { return operations.contains(item.id.subject); });
  };
  const auto time_called = [](const std::string& title) {
    return Measure{{title, seconds_text}, latency().of};
  };
  Charts block;
  add_chart(block, "One-way latency", take({"latency"}), time_called("half of a round trip"));
  add_chart(block, "Streaming bandwidth", take({"bandwidth"}), bandwidth());
  add_chart(block, "Message rate", take({"message-rate"}),
            counter_measure({"messages a second, of all pairs", rate_format("/s")}, "items_per_second"));
  add_chart(block, "Round trip that probes and echoes", take({"ping-pong"}), time_called("whole round trip"));
  add_chart(
      block, "Overlap of nonblocking collectives", take({"overlap"}),
      counter_measure({"share of the time that computing hides", percent_text, Axis::linear}, "overlap"));

  const Cases collectives =
      take_where(cases, [](const Case& item) { return item.counter("bus_bytes_per_second").has_value(); });
  add_chart(block, "Time of collectives", collectives, latency());
  add_chart(block, "Bus bandwidth of collectives", collectives,
            counter_measure({"bus bandwidth", rate_format("B/s")}, "bus_bytes_per_second"));

  Cases one_sided = take({"put", "get", "accumulate"});
  const Cases streams = take_where(one_sided, [](const Case& item) { return item.id.workload == "stream"; });
  add_chart(block, "One-sided latency", one_sided, time_called("one access and its flush"));
  add_chart(block, "One-sided bandwidth", streams, bandwidth());
  const auto is_access = [](const Case& item) {
    return item.id.subject == "shared" && (item.id.workload == "load" || item.id.workload == "store");
  };
  add_chart(block, "Latency through a shared window", take_where(cases, is_access),
            time_called("one access"));
  // Charts stand in pairs, and one of rows is far shorter than a plot.
  std::ranges::stable_partition(block,
                                [](const Chart& chart) { return std::holds_alternative<Plot>(chart); });
  return block;
}

/// Of each operation at its smallest size, where a stall shows most.
Table single_calls(const Cases& cases) {
  Groups<const Case*> chosen;
  for (const Case* item : cases) {
    if (!item->counter("call_median_seconds")) continue;
    const Case*& kept = chosen[item->id.without({"bytes"}).name()];
    if (kept == nullptr || item->id.number("bytes") < kept->id.number("bytes")) kept = item;
  }
  Table table{"Single calls, at the smallest size",
              {{"case", Column::name}, {"median call"}, {"99th percentile"}, {"longest call"}}};
  for (const auto& [operation, item] : chosen) {
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{.text = item->name, .note = item->notes()}});
    for (const char* key : {"call_median_seconds", "call_p99_seconds", "call_max_seconds"})
      row.push_back(figure_cell(item->counter(key), seconds_text));
  }
  return table;
}

}  // namespace

Section messages_section(const Run& run) {
  Cases cases = run.of_kind("mpi");
  std::erase_if(cases, [](const Case* item) {
    const std::string operation = item->id.subject;
    return operation == "counter" || operation == "lock" || operation == "transform" ||
           operation == "overhead" || operation == "links";
  });
  const Table calls = single_calls(cases);
  const Charts standard = standard_charts(cases);
  const Charts by_size = size_plots(take_curves(cases, "bytes"));

  Charts rest;
  Cases reads = cases_of(run, "shared");
  std::erase_if(reads, [](const Case* item) { return !item->id.workload.starts_with("read"); });
  std::erase_if(cases, [&](const Case* item) { return std::ranges::count(reads, item) > 0; });
  add_plot(rest, "Other operations: latency by ranks", take_curves(cases, "ranks"), "ranks", latency());
  add_rows(rest, "Other operations: latency at one size", cases, latency());
  add_rows(rest, "Reading a shared array", reads, as_bars(bandwidth()), shared_array_note);
  add_rows(rest, "The cost of our wrappers", cases_of(run, "overhead"),
           counter_measure({"time over that of raw MPI calls", times_text}, "raw_ratio"), {},
           Reference{1, "within 5% of raw MPI", 0.05});
  return {"messages",
          "MPI latency and bandwidth",
          "Each value is the median of the launches, with their range. inter is an intercommunicator. Bus "
          "bandwidth is the rate that a collective needs of each rank's link. The other operations go "
          "through wavebench's wrappers, and send freshly written data.",
          {standard, calls, by_size, rest}};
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
    section.introduction += " For scaling curves, give wavebench run a list of --ranks, such as 2:16.";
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
