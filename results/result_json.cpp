#include "results/result_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "results/survey_json.h"

namespace wavebench {
namespace {

using Json = nlohmann::ordered_json;

constexpr double nanoseconds = 1e9;

Json entry_json(const Entry& entry) {
  Json json{{"name", entry.name},
            {"run_name", entry.name},
            {"run_type", "iteration"},
            {"launch", entry.launch},
            {"repetition_index", entry.repetition},
            {"iterations", entry.iterations},
            {"real_time", entry.real_seconds * nanoseconds},
            {"cpu_time", entry.cpu_seconds * nanoseconds},
            {"time_unit", "ns"}};
  for (const auto& [key, value] : entry.counters) {
    if (std::isfinite(value) && !is_standard_field(key)) json[key] = value;
  }
  for (const auto& [key, value] : entry.labels) json["labels"][key] = value;
  return json;
}

template <class Item>
Json named_texts(const std::vector<Item>& items, const char* key) {
  Json list = Json::array();
  for (const auto& [name, text] : items) list.push_back({{"name", name}, {key, text}});
  return list;
}

}  // namespace

bool is_standard_field(std::string_view key) {
  constexpr auto fields = std::to_array<std::string_view>(
      {"name", "run_name", "run_type", "launch", "repetitions", "repetition_index", "iterations", "real_time",
       "cpu_time", "time_unit", "labels", "family_index", "per_family_instance_index"});
  return std::ranges::find(fields, key) != fields.end();
}

std::string to_json(const ResultFile& results) {
  Json context{{"wavebench_schema", result_schema}};
  for (const auto& field : results.context) {
    std::visit([&](const auto& value) { context[field.first] = value; }, field.second);
  }
  Json benchmarks = Json::array();
  for (const Entry& entry : results.benchmarks) benchmarks.push_back(entry_json(entry));
  Json file{{"context", context},
            {"benchmarks", benchmarks},
            {"failed", named_texts(results.failed, "reason")},
            {"skipped", named_texts(results.skipped, "reason")},
            {"findings", named_texts(results.findings, "detail")},
            {"gpu_engines", results.gpu_engines}};
  for (const Survey& survey : results.surveys) file["surveys"].push_back(survey_json(survey));
  // A reason may quote a crashed program's output, which need not be UTF-8.
  return file.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavebench
