// Reads the JSON of nvbench's --json. Each state, which is one device and one value on each axis, is a case.
// Files from before its format had a version hold objects, keyed by name, where later ones hold arrays.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "results/case_summary.h"
#include "results/format_reader.h"

namespace wavebench {
namespace {

using NamedFields = std::vector<std::pair<std::string, JsonFields>>;

/// The members of a list in either layout, each with its key or its `name_key`. An empty list is null.
NamedFields named_members(const JsonFields& parent, const std::string& key, const std::string& name_key) {
  NamedFields members;
  if (parent.has_object(key)) {
    const JsonFields list = parent.object(key);
    for (const auto& [name, value] : list.items()) members.emplace_back(name, list.object(name));
  } else if (parent.has_value(key)) {
    for (const JsonFields& member : parent.objects(key))
      members.emplace_back(member.text_or(name_key, ""), member);
  }
  return members;
}

/// Numbers are strings, to keep all 64 bits, except in the earliest files.
std::string typed_value_text(const JsonFields& typed) {
  return typed.has_number("value") ? typed.items().at("value").dump() : typed.text("value");
}

std::optional<double> number_in_summary(const JsonFields& summary) {
  NamedFields values = named_members(summary, "data", "name");
  if (summary.has_object("value")) values.emplace_back("value", summary.object("value"));
  for (const auto& [name, typed] : values) {
    if (name != "value" || typed.text_or("type", "") == "string") continue;
    return (typed.has_value("value") ? parse_number(typed_value_text(typed)) : std::nullopt)
        .value_or(std::nan(""));
  }
  return std::nullopt;
}

/// A state's numbers, by their tags. One that is malformed is NaN.
Counters numbers_of_state(const JsonFields& state) {
  static const std::map<std::string, std::string> tags_of_old_names{
      {"Number of Samples (Cold)", "nv/cold/sample_size"},
      {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
      {"GPU Relative Standard Deviation (Cold)", "nv/cold/time/gpu/stdev/relative"},
      {"Average CPU Time (Cold)", "nv/cold/time/cpu/mean"},
      {"CPU Relative Standard Deviation (Cold)", "nv/cold/time/cpu/stdev/relative"},
      {"Element Throughput", "nv/cold/bw/item_rate"},
      {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
      {"Percent Peak Global Memory Throughput", "nv/cold/bw/global/utilization"},
      {"Number of Samples (Batch)", "nv/batch/sample_size"},
      {"Average GPU Time (Batch)", "nv/batch/time/gpu/mean"}};
  Counters numbers;
  for (const auto& [name, summary] : named_members(state, "summaries", "tag")) {
    const auto tag = tags_of_old_names.find(name);
    const std::optional<double> number = number_in_summary(summary);
    if (number && !name.empty()) numbers[tag == tags_of_old_names.end() ? name : tag->second] = *number;
  }
  return numbers;
}

/// Such a number says how the measuring went, so a limit on it would fail by chance.
bool describes_sampling(const std::string& tag) {
  return tag.starts_with("nv/") && (tag.ends_with("/sample_size") || tag.ends_with("/walltime") ||
                                    (tag.find("/time/") != tag.npos && !tag.ends_with("/mean")));
}

/// Nothing if the state was not timed.
std::optional<Entry> entry_of_state(const JsonFields& state) {
  const Counters numbers = numbers_of_state(state);
  // The first is what nvbench itself compares.
  constexpr std::array<std::pair<const char*, const char*>, 4> clocks{{{"nv/cold/", "time/gpu/"},
                                                                       {"nv/cpu_only/", "time/cpu/"},
                                                                       {"nv/batch/", "time/gpu/"},
                                                                       {"nv/cold/", "time/cpu/"}}};
  for (const auto& [method, clock] : clocks) {
    const std::string prefix = method;
    const std::string time = prefix + clock;
    const std::optional<double> mean = find_in(numbers, time + "mean");
    if (!mean) continue;
    if (!(*mean >= 0) || std::isinf(*mean))
      state.reject("summaries", "has a " + time + "mean that is no time");
    Entry entry{.name = {}, .real_seconds = *mean};
    // With few samples, the noise is infinite or left out.
    const double count = find_in(numbers, prefix + "sample_size").value_or(0);
    const double deviation =
        find_in(numbers, time + "stdev/absolute")
            .value_or(*mean * find_in(numbers, time + "stdev/relative").value_or(std::nan("")));
    if (count >= 2 && count < 0x1p63 && deviation >= 0 && std::isfinite(deviation))
      entry.summary = SampleSummary{static_cast<std::int64_t>(count), deviation};
    for (const auto& [tag, value] : numbers) {
      if (!std::isfinite(value) || tag == time + "mean" || describes_sampling(tag)) continue;
      entry.counters[tag == prefix + "bw/item_rate"                 ? "items_per_second"
                     : tag == prefix + "bw/global/bytes_per_second" ? "bytes_per_second"
                                                                    : tag] = value;
    }
    return entry;
  }
  return std::nullopt;
}

/// For a state that lacks nvbench's own name for it, such as "Device=0 T=F32 Elements=2^20".
std::string name_from_axes(const JsonFields& state) {
  std::vector<std::string> parts;
  if (state.has_number("device")) parts.push_back("Device=" + state.items().at("device").dump());
  for (const auto& [axis, typed] : named_members(state, "axis_values", "name"))
    parts.push_back(axis + "=" + typed_value_text(typed));
  return join(parts, " ");
}

class NvbenchReader : public FormatReader {
 public:
  static bool owns_item(const JsonFields& item) { return item.has("states"); }
  static bool owns_file(const JsonFields& file, bool is_empty) {
    return is_empty && file.has("devices") && file.has("benchmarks");
  }

  void take(const JsonFields& benchmark) override {
    const std::string family = benchmark.name("name");
    if (!benchmark.has("states")) benchmark.reject("states", "is missing");
    for (const auto& [own_name, state] : named_members(benchmark, "states", "name")) {
      const std::string axes = own_name.empty() ? name_from_axes(state) : own_name;
      const std::string name = namesakes_.next(axes.empty() ? family : join({family, axes}, "/"));
      if (state.is_true("is_skipped")) {
        // nvbench records an exception as a skip.
        const std::string reason = state.text_or("skip_reason", "no reason was given");
        (reason.starts_with("Unexpected error") ? results_.failed : results_.skipped)
            .push_back({name, reason});
      } else if (std::optional<Entry> entry = entry_of_state(state)) {
        entry->name = name;
        results_.benchmarks.push_back(std::move(*entry));
      } else {
        results_.skipped.push_back({name, "nvbench recorded no time for it"});
      }
    }
  }

  // The commit in `meta` is nvbench's own, not the project's.
  ResultFile finish(const JsonFields& file) override {
    results_.context["tool"] = "nvbench";
    std::vector<std::string> devices;
    for (const auto& [name, device] : named_members(file, "devices", "name")) devices.push_back(name);
    if (!devices.empty()) results_.context["gpu"] = join(devices, ", ");
    return std::move(results_);
  }

 private:
  ResultFile results_;
  Namesakes namesakes_;
};

}  // namespace

const ResultFormat nvbench_format{"benchmarks", NvbenchReader::owns_item, NvbenchReader::owns_file,
                                  make_format_reader<NvbenchReader>};

}  // namespace wavebench
