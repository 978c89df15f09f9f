#include "results/result_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "results/result_fields.h"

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

Json untimed_json(const std::vector<UntimedCase>& cases) {
  Json list = Json::array();
  for (const UntimedCase& item : cases) list.push_back({{"name", item.name}, {"reason", item.reason}});
  return list;
}

Json findings_json(const std::vector<PlatformFinding>& findings) {
  Json list = Json::array();
  for (const PlatformFinding& item : findings) list.push_back({{"name", item.name}, {"detail", item.detail}});
  return list;
}

}  // namespace

std::string to_json(const ResultFile& results) {
  Json context{{"wavebench_schema", result_schema}};
  for (const auto& field : results.context) {
    std::visit([&](const auto& value) { context[field.first] = value; }, field.second);
  }
  Json benchmarks = Json::array();
  for (const Entry& entry : results.benchmarks) benchmarks.push_back(entry_json(entry));
  const Json file{{"context", context},
                  {"benchmarks", benchmarks},
                  {"failed", untimed_json(results.failed)},
                  {"skipped", untimed_json(results.skipped)},
                  {"findings", findings_json(results.findings)},
                  {"gpu_engines", results.gpu_engines}};
  // A reason may quote a crashed program's output, which need not be UTF-8.
  return file.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavebench
