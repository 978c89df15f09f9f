// Reads any project's Google Benchmark JSON, and our result files, which are a special case of it.
#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "results/case_id.h"
#include "results/format_reader.h"
#include "results/groups.h"
#include "results/result_json.h"
#include "results/survey_json.h"

namespace wavebench {
namespace {

// Google Benchmark 1.8.4 and later write this as `json_schema_version`.
constexpr int google_benchmark_schema = 1;

// Counters share a row with the format's own fields, and may have any name.
bool has_own_field(const JsonFields& row, const std::string& key) {
  return row.has(key) && !row.has_number(key);
}

double units_per_second(const JsonFields& entry) {
  const std::string unit = entry.text("time_unit");
  if (unit == "ns") return 1e9;
  if (unit == "us") return 1e6;
  if (unit == "ms") return 1e3;
  if (unit == "s") return 1;
  entry.reject("time_unit", "is not ns, us, ms or s");
}

Entry read_times(const JsonFields& fields, std::string name) {
  Entry entry{
      .name = std::move(name),
      .iterations = fields.count_or("iterations", 1),
      .real_seconds = fields.amount("real_time") / units_per_second(fields),
      .cpu_seconds = fields.has("cpu_time") ? fields.amount("cpu_time") / units_per_second(fields) : 0};
  for (const auto& [key, value] : fields.items()) {
    if (value.is_number() && !is_standard_field(key)) {
      entry.counters.emplace_hint(entry.counters.end(), key, value.get<double>());
    }
  }
  // The gate relies on this one, so it may not vanish as other counters that are not numbers do.
  if (fields.has("error_ratio")) fields.amount("error_ratio");
  if (has_own_field(fields, "label")) entry.labels["label"] = fields.text("label");
  if (has_own_field(fields, "labels")) {
    const JsonFields labels = fields.object("labels");
    for (const auto& [key, value] : labels.items()) entry.labels[key] = labels.text(key);
  }
  return entry;
}

void check_schema(const JsonFields& context, const std::string& key, int newest) {
  if (const std::int64_t schema = context.count_or(key, 1); schema > newest) {
    throw InputError("its " + key + " is " + std::to_string(schema) + " and this wavebench reads up to " +
                     std::to_string(newest) + ": use a newer wavebench");
  }
}

Context read_context(const JsonFields& fields) {
  check_schema(fields, "wavebench_schema", result_schema);
  check_schema(fields, "json_schema_version", google_benchmark_schema);
  Context context;
  for (const auto& [key, value] : fields.items()) {
    if (value.is_boolean()) context[key] = value.get<bool>();
    if (value.is_number_integer()) context[key] = value.get<std::int64_t>();
    if (value.is_number_float()) context[key] = value.get<double>();
    if (value.is_string()) context[key] = value.get<std::string>();
  }
  context.erase("wavebench_schema");
  return context;
}

// A case that failed once has no valid time, and one that has a time was not skipped.
void keep_each_case_in_one_list(ResultFile& results) {
  std::unordered_set<std::string> placed;
  const auto keep_first = [&placed](std::vector<UntimedCase>& cases) {
    std::erase_if(cases, [&placed](const UntimedCase& item) { return !placed.insert(item.name).second; });
  };
  keep_first(results.failed);
  std::erase_if(results.benchmarks, [&placed](const Entry& entry) { return placed.contains(entry.name); });
  std::erase_if(results.surveys, [&placed](const Survey& survey) { return placed.contains(survey.name); });
  for (const Entry& entry : results.benchmarks) placed.insert(entry.name);
  keep_first(results.skipped);
}

// Version 0.1.0 wrote no list, and began the name of every GPU engine in one way.
std::set<std::string> gpu_engines_by_name(const ResultFile& results) {
  std::set<std::string> engines;
  const auto add_from = [&engines](const auto& cases) {
    for (const auto& item : cases) {
      const CaseId id = CaseId::parse(item.name);
      if (id.kind == "conv" && id.subject.starts_with("gpu-")) engines.insert(id.subject);
    }
  };
  add_from(results.benchmarks);
  add_from(results.failed);
  add_from(results.skipped);
  return engines;
}

// Such as "mean", from the end of a row's name.
std::string kind_by_name(const std::string& name) { return name.substr(name.rfind('_') + 1); }

std::string without_kind(const std::string& name, const std::string& kind) {
  return name.size() > kind.size() + 1 && name.ends_with("_" + kind)
             ? name.substr(0, name.size() - kind.size() - 1)
             : name;
}

// What --benchmark_report_aggregates_only leaves of a case.
struct Aggregates {
  std::optional<Entry> mean{};
  std::optional<Entry> median{};
  std::optional<Entry> deviation{};
  std::int64_t count = 0;  // 0 if the file does not say.

  static bool has_use_for(const std::string& kind) {
    return kind == "mean" || kind == "median" || kind == "stddev";
  }

  void add(const std::string& kind, Entry row) {
    (kind == "stddev" ? deviation : kind == "mean" ? mean : median) = std::move(row);
  }

  std::optional<Entry> entry() const {
    if (!mean || !deviation || count < 2) return median ? median : mean;
    Entry summarised = *mean;
    summarised.summary = SampleSummary{count, deviation->real_seconds, deviation->counters};
    std::erase_if(summarised.summary->counter_deviations, [](const auto& item) { return item.second < 0; });
    return summarised;
  }
};

// An aggregate's `iterations` counts the repetitions that succeeded. Its `repetitions` counts those that were
// asked for, but some versions leave it out or at 0.
std::int64_t repetitions_behind(const JsonFields& aggregate) {
  const std::int64_t asked = aggregate.count_or("repetitions", 0);
  const std::int64_t done = aggregate.has("aggregate_name") ? aggregate.count_or("iterations", 0) : 0;
  return asked > 0 && done > 1 ? std::min(asked, done) : std::max(asked, done);
}

std::int64_t repetitions_in_name(std::string_view name) {
  constexpr std::string_view mark = "/repeats:";
  const std::size_t place = name.rfind(mark);
  if (place == name.npos) return 0;
  const double count = parse_number(split(name.substr(place + mark.size()), '/').front()).value_or(0);
  return count > 0 && count < 0x1p31 ? static_cast<std::int64_t>(count) : 0;
}

class GoogleBenchmarkReader : public FormatReader {
 public:
  static bool owns_item(const JsonFields& item) {
    return item.has("real_time") || item.has("cpu_time") || item.has("time_unit") || item.has("run_type") ||
           item.has("error_occurred");
  }

  static bool owns_file(const JsonFields& file, bool is_empty) {
    if (file.has_object("context")) {
      const JsonFields context = file.object("context");
      for (const char* key :
           {"wavebench_schema", "json_schema_version", "library_build_type", "mhz_per_cpu"}) {
        if (context.has(key)) return true;
      }
    }
    const std::set<std::string> keys{"context", "benchmarks", "failed", "skipped", "findings", "gpu_engines"};
    return is_empty && file.has("benchmarks") &&
           std::ranges::all_of(file.items(),
                               [&keys](const auto& field) { return keys.contains(field.first); });
  }

  void take(const JsonFields& row) override {
    const std::string type = row.text_or("run_type", "iteration");
    if (type != "iteration" && type != "aggregate") row.reject("run_type", "is not iteration or aggregate");
    const bool is_complexity = !row.has("real_time") && (row.has("big_o") || row.has("rms"));
    if (is_complexity) return;
    std::string name = row.name("name");
    std::string kind;
    if (type == "aggregate") {
      kind = row.has("aggregate_name") ? row.text("aggregate_name") : kind_by_name(name);
      if (!Aggregates::has_use_for(kind)) return;
      name = row.has("run_name") ? row.name("run_name") : without_kind(name, kind);
    }
    name = unique_name(row, name);
    if (row.is_true("error_occurred")) {
      results_.failed.push_back({name, row.text_or("error_message", "no reason was given")});
    } else if (has_own_field(row, "skipped") && row.is_true("skipped")) {
      results_.skipped.push_back({name, row.text_or("skip_message", "no reason was given")});
    } else if (type == "iteration") {
      read_repetition(row, std::move(name));
    } else if (!repetitions_.contains(name) && (kind != "stddev" || row.has_number("real_time"))) {
      Aggregates& aggregates = aggregates_[name];
      aggregates.count = repetitions_behind(row);
      aggregates.add(kind, read_times(row, std::move(name)));
    }
  }

  ResultFile finish(const JsonFields& file) override {
    if (file.has("context")) results_.context = read_context(file.object("context"));
    take_out_untyped_aggregates();
    for (const auto& [name, aggregates] : aggregates_) {
      std::optional<Entry> entry = aggregates.entry();
      if (entry && !repetitions_.contains(name)) results_.benchmarks.push_back(std::move(*entry));
    }
    for (const JsonFields& item : file.objects_if_any("failed")) {
      results_.failed.push_back({item.text("name"), item.text("reason")});
    }
    for (const JsonFields& item : file.objects_if_any("skipped")) {
      results_.skipped.push_back({item.text("name"), item.text("reason")});
    }
    for (const JsonFields& item : file.objects_if_any("findings")) {
      results_.findings.push_back({item.text("name"), item.text("detail")});
    }
    for (const JsonFields& item : file.objects_if_any("surveys"))
      results_.surveys.push_back(read_survey(item));
    keep_each_case_in_one_list(results_);
    results_.gpu_engines =
        file.has("gpu_engines") ? file.texts("gpu_engines") : gpu_engines_by_name(results_);
    return std::move(results_);
  }

 private:
  // A plain file does not say which process ran what, so each repetition counts as a launch. A counter that
  // it happens to call `launch` is never written as a whole number.
  void read_repetition(const JsonFields& row, std::string name) {
    const std::int64_t so_far = repetitions_[name]++;
    Entry& entry = results_.benchmarks.emplace_back(read_times(row, std::move(name)));
    const bool is_plain = !row.has("launch") || (row.has("family_index") && !row.has_whole_number("launch"));
    entry.launch = is_plain ? so_far : row.count_or("launch", 0);
    entry.repetition = is_plain ? 0 : row.count_or("repetition_index", 0);
    if (is_plain && !row.has("run_type") && Aggregates::has_use_for(kind_by_name(entry.name)))
      untyped_iterations_[entry.name] = entry.iterations;
  }

  // Before version 1.5, only their names set aggregates apart, and a case may have such a name too. So it
  // takes a NAME_mean and a NAME_stddev, which has the same iterations or none.
  void take_out_untyped_aggregates() {
    if (untyped_iterations_.empty()) return;
    std::vector<Entry> cases;
    for (Entry& entry : results_.benchmarks) {
      const std::string kind = kind_by_name(entry.name);
      const std::string name = without_kind(entry.name, kind);
      const auto mean = untyped_iterations_.find(name + "_mean");
      const auto deviation = untyped_iterations_.find(name + "_stddev");
      if (name == entry.name || !Aggregates::has_use_for(kind) || mean == untyped_iterations_.end() ||
          deviation == untyped_iterations_.end() ||
          (deviation->second != 0 && deviation->second != mean->second)) {
        cases.push_back(std::move(entry));
        continue;
      }
      entry.name = name;
      aggregates_[name].count = repetitions_in_name(name);
      aggregates_[name].add(kind, std::move(entry));
    }
    results_.benchmarks = std::move(cases);
  }

  std::string unique_name(const JsonFields& row, const std::string& name) {
    if (!row.has("family_index") || row.has_whole_number("launch")) return name;
    auto& namesakes = namesakes_[name];
    const std::pair index{row.count_or("family_index", 0), row.count_or("per_family_instance_index", 0)};
    return numbered_name(name, namesakes.try_emplace(index, namesakes.size() + 1).first->second);
  }

  ResultFile results_;
  Groups<Aggregates> aggregates_;
  std::unordered_map<std::string, std::int64_t> repetitions_;
  std::unordered_map<std::string, std::int64_t> untyped_iterations_;
  std::unordered_map<std::string, std::map<std::pair<std::int64_t, std::int64_t>, std::size_t>> namesakes_;
};

}  // namespace

const ResultFormat google_benchmark_format{"benchmarks", GoogleBenchmarkReader::owns_item,
                                           GoogleBenchmarkReader::owns_file,
                                           make_format_reader<GoogleBenchmarkReader>};

}  // namespace wavebench
