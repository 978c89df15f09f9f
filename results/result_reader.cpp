// Reads our result files and any project's Google Benchmark JSON, of which ours is a special case.
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/error.h"
#include "core/text.h"
#include "results/benchmark_json_text.h"
#include "results/case_id.h"
#include "results/result_json.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

using ReadJson = nlohmann::json;

// Three million entries. A bound keeps an endless pipe from taking all memory.
constexpr std::size_t max_file_bytes = std::size_t{1} << 31;
// Google Benchmark 1.8.4 and later write this as `json_schema_version`.
constexpr int google_benchmark_schema = 1;

// A JSON object that knows where it is in the file, for messages.
class Fields {
 public:
  Fields(const ReadJson& json, std::string place) : json_(json), place_(std::move(place)) {
    if (!json.is_object()) throw InputError(place_ + " is not an object");
  }

  const ReadJson::object_t& items() const { return json_.get_ref<const ReadJson::object_t&>(); }
  bool has(const std::string& key) const { return json_.contains(key); }
  bool has_whole_number(const std::string& key) const { return has(key) && json_[key].is_number_integer(); }

  Fields object(const std::string& key) const {
    return {get(key, &ReadJson::is_object, "an object"), place_ == top_level ? key : place_ + "." + key};
  }

  std::vector<Fields> objects(const std::string& key) const {
    std::vector<Fields> items;
    for (const ReadJson& item : get(key, &ReadJson::is_array, "an array")) {
      items.emplace_back(item, key + "[" + std::to_string(items.size()) + "]");
    }
    return items;
  }

  std::vector<Fields> objects_if_any(const std::string& key) const {
    return has(key) ? objects(key) : std::vector<Fields>{};
  }

  std::set<std::string> texts(const std::string& key) const {
    const ReadJson& items = get(key, &ReadJson::is_array, "an array");
    if (!std::ranges::all_of(items, &ReadJson::is_string)) reject(key, "is not an array of strings");
    return items.get<std::set<std::string>>();
  }

  std::string text(const std::string& key) const {
    return get(key, &ReadJson::is_string, "a string").get<std::string>();
  }
  std::string text_or(const std::string& key, const char* absent) const {
    return has(key) ? text(key) : absent;
  }

  bool is_true(const std::string& key) const {
    return has(key) && get(key, &ReadJson::is_boolean, "true or false").get<bool>();
  }

  double amount(const std::string& key) const {
    const auto value = get(key, &ReadJson::is_number, "a number").get<double>();
    if (value < 0) reject(key, "is negative");
    return value;
  }

  // Tools that rewrite JSON turn 1000 into 1000.0 or 1e3.
  std::int64_t count_or(const std::string& key, std::int64_t absent) const {
    if (!has(key)) return absent;
    const auto value = get(key, &ReadJson::is_number, "a whole number").get<double>();
    if (value != std::floor(value)) reject(key, "is not a whole number");
    if (value < 0 || value >= 0x1p63) reject(key, "is out of range");
    return static_cast<std::int64_t>(value);
  }

  [[noreturn]] void reject(const std::string& key, const std::string& fault) const {
    throw InputError(quote(key) + " in " + place_ + " " + fault);
  }

  static constexpr const char* top_level = "the top level";

 private:
  const ReadJson& get(const std::string& key, bool (ReadJson::*has_type)() const, const char* type) const {
    const auto field = json_.find(key);
    if (field == json_.end()) reject(key, "is missing");
    if (!((*field).*has_type)()) reject(key, std::string("is not ") + type);
    return *field;
  }

  const ReadJson& json_;
  std::string place_;
};

double units_per_second(const Fields& entry) {
  const std::string unit = entry.text("time_unit");
  if (unit == "ns") return 1e9;
  if (unit == "us") return 1e6;
  if (unit == "ms") return 1e3;
  if (unit == "s") return 1;
  entry.reject("time_unit", "is not ns, us, ms or s");
}

Entry read_times(const Fields& fields, std::string name) {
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
  if (fields.has("label")) entry.labels["label"] = fields.text("label");
  if (fields.has("labels")) {
    const Fields labels = fields.object("labels");
    for (const auto& [key, value] : labels.items()) entry.labels[key] = labels.text(key);
  }
  return entry;
}

// The items of `benchmarks`, taken one at a time, so that a large file is never held as a tree.
class Benchmarks {
 public:
  // A fault waits for results(), since a newer schema or a cut further on is the better thing to report.
  void take(const ReadJson& item) {
    if (fault_) return;
    try {
      read(Fields(item, "benchmarks[" + std::to_string(taken_++) + "]"));
    } catch (const InputError& error) {
      fault_ = error;
    }
  }

  ResultFile results() && {
    if (fault_) throw InputError(*fault_);
    // --benchmark_report_aggregates_only leaves nothing else. A median is then the case's one sample.
    for (Entry& entry : medians_) {
      if (!repetitions_.contains(entry.name)) results_.benchmarks.push_back(std::move(entry));
    }
    return std::move(results_);
  }

 private:
  void read(const Fields& fields) {
    const std::string type = fields.text_or("run_type", "iteration");
    if (type != "iteration" && type != "aggregate")
      fields.reject("run_type", "is not iteration or aggregate");
    if (type == "aggregate" && fields.text_or("aggregate_name", "") != "median") return;
    std::string name =
        unique_name(fields, type == "aggregate" && fields.has("run_name") ? "run_name" : "name");
    if (fields.is_true("error_occurred")) {
      results_.failed.push_back({name, fields.text_or("error_message", "no reason was given")});
    } else if (fields.is_true("skipped")) {
      results_.skipped.push_back({name, fields.text_or("skip_message", "no reason was given")});
    } else if (type == "aggregate") {
      if (!repetitions_.contains(name)) medians_.push_back(read_times(fields, std::move(name)));
    } else {
      // A plain file does not say which process ran what, so each repetition counts as a launch. A counter
      // that it happens to call `launch` is never written as a whole number.
      const std::int64_t so_far = repetitions_[name]++;
      Entry& entry = results_.benchmarks.emplace_back(read_times(fields, std::move(name)));
      const bool is_plain =
          !fields.has("launch") || (fields.has("family_index") && !fields.has_whole_number("launch"));
      entry.launch = is_plain ? so_far : fields.count_or("launch", 0);
      entry.repetition = is_plain ? 0 : fields.count_or("repetition_index", 0);
    }
  }

  // Google Benchmark lets two benchmarks have one name. Their times must not be pooled.
  std::string unique_name(const Fields& fields, const std::string& key) {
    std::string name = fields.text(key);
    if (name.empty()) fields.reject(key, "is empty");
    if (!fields.has("family_index") || fields.has_whole_number("launch")) return name;
    auto& namesakes = namesakes_[name];
    const std::pair index{fields.count_or("family_index", 0),
                          fields.count_or("per_family_instance_index", 0)};
    const std::size_t number = namesakes.try_emplace(index, namesakes.size() + 1).first->second;
    return number == 1 ? name : name + " #" + std::to_string(number);
  }

  ResultFile results_;
  std::vector<Entry> medians_;
  std::unordered_map<std::string, std::int64_t> repetitions_;
  std::unordered_map<std::string, std::map<std::pair<std::int64_t, std::int64_t>, std::size_t>> namesakes_;
  std::size_t taken_ = 0;
  std::optional<InputError> fault_;
};

void check_schema(const Fields& context, const std::string& key, int newest) {
  if (const std::int64_t schema = context.count_or(key, 1); schema > newest) {
    throw InputError("its " + key + " is " + std::to_string(schema) + " and this wavebench reads up to " +
                     std::to_string(newest) + ": use a newer wavebench");
  }
}

Context read_context(const Fields& fields) {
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

[[noreturn]] void refuse_syntax(std::string_view text, std::size_t byte) {
  if (byte > text.size()) throw InputError("its JSON is cut short");
  const std::string_view before = text.substr(0, std::max<std::size_t>(byte, 1) - 1);
  const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  const bool never_began = before.find_first_of("{[") == before.npos;
  throw InputError("its JSON is invalid at line " + std::to_string(std::ranges::count(before, '\n') + 1) +
                   ", column " + std::to_string(column) +
                   (never_began ? ": record it with --out, or with --benchmark_out" : ""));
}

// The file without the items of `benchmarks`, which go to `benchmarks`.
ReadJson parse_json(const std::string& text, Benchmarks& benchmarks) {
  using Event = ReadJson::parse_event_t;
  bool in_benchmarks = false;
  std::unordered_set<std::string> keys;
  const auto visit = [&](int depth, Event event, const ReadJson& json) {
    if (depth == 1 && event == Event::key) {
      in_benchmarks = json == "benchmarks";
      const auto key = json.get<std::string>();
      if (!keys.insert(key).second) throw InputError(quote(key) + " comes twice in the top level");
    }
    const bool ends_item = event == Event::object_end || event == Event::array_end || event == Event::value;
    if (depth != 2 || !in_benchmarks || !ends_item) return true;
    benchmarks.take(json);
    return false;
  };
  try {
    return ReadJson::parse(text, visit);
  } catch (const ReadJson::parse_error& error) {
    refuse_syntax(text, error.byte);
  } catch (const ReadJson::out_of_range&) {
    throw InputError("it holds a number that is too large");
  }
}

ResultFile parse(std::string text) {
  if (trim(text).empty()) throw InputError("it is empty");
  make_strict_json(text);
  Benchmarks benchmarks;
  const ReadJson json = parse_json(text, benchmarks);
  const Fields file(json, Fields::top_level);
  Context context = file.has("context") ? read_context(file.object("context")) : Context{};
  file.objects("benchmarks");
  ResultFile results = std::move(benchmarks).results();
  results.context = std::move(context);
  for (const Fields& item : file.objects_if_any("failed")) {
    results.failed.push_back({item.text("name"), item.text("reason")});
  }
  for (const Fields& item : file.objects_if_any("skipped")) {
    results.skipped.push_back({item.text("name"), item.text("reason")});
  }
  for (const Fields& item : file.objects_if_any("findings")) {
    results.findings.push_back({item.text("name"), item.text("detail")});
  }
  keep_each_case_in_one_list(results);
  results.gpu_engines = file.has("gpu_engines") ? file.texts("gpu_engines") : gpu_engines_by_name(results);
  return results;
}

}  // namespace

ResultFile parse_result_file(std::string_view text, std::string_view source) {
  try {
    // Google Benchmark copies a host name or an error message in whatever encoding it has.
    return parse(as_utf8(text));
  } catch (const InputError& error) {
    throw InputError("cannot read results from " + quote(source) + ": " + error.what());
  }
}

std::string read_result_text(const std::filesystem::path& path) {
  InputFile file(path.string());
  if (file.peek(4) == "PK\x03\x04") file.refuse("is a zip archive: unpack the result file from it");
  return read_text(file, max_file_bytes);
}

ResultFile read_result_file(const std::filesystem::path& path) {
  return parse_result_file(read_result_text(path), path.string());
}

}  // namespace wavebench
