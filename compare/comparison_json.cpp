#include <nlohmann/json.hpp>

#include "compare/comparison_output.h"

namespace wavebench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int comparison_schema = 1;

Json json_of(const CaseComparison& item) {
  Json json{{"name", item.name},
            {"verdict", to_string(item.verdict)},
            {"ratio", item.ratio},
            {"interval", item.interval ? Json::array({item.interval->low, item.interval->high}) : Json()},
            {"p_value", item.p_value},
            {"base_seconds", item.base_seconds},
            {"new_seconds", item.new_seconds},
            {"base_samples", item.base_samples},
            {"new_samples", item.new_samples},
            {"gated", item.gated},
            {"threshold", item.threshold}};
  if (item.gross) json["gross"] = true;
  if (item.from_aggregates) json["from_aggregates"] = true;
  if (item.took_turns) json["took_turns"] = true;
  if (!item.reason.empty()) json["reason"] = item.reason;
  if (item.samples_needed > 0) json["samples_needed"] = item.samples_needed;
  if (item.base_throttled > 0) json["base_throttled"] = item.base_throttled;
  if (item.new_throttled > 0) json["new_throttled"] = item.new_throttled;
  return json;
}

Json json_of(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json json_of(const CounterComparison& item) {
  Json json{{"name", item.name},
            {"counter", item.counter},
            {"verdict", to_string(item.verdict)},
            {"base", json_of(item.base_value)},
            {"new", json_of(item.new_value)},
            {"base_samples", item.base_samples},
            {"new_samples", item.new_samples},
            {"tolerance", item.tolerance},
            {"higher_is_worse", item.higher_is_worse},
            {"exact", item.exact},
            {"gated", item.gated}};
  if (!item.reason.empty()) json["reason"] = item.reason;
  return json;
}

Json json_of(const PlatformFinding& item) { return {{"name", item.name}, {"detail", item.detail}}; }

Json json_of(const UntimedCase& item) { return {{"name", item.name}, {"reason", item.reason}}; }

Json json_of(const ErrorGrowth& item) {
  return {{"name", item.name},
          {"base_error_ratio", item.base_error_ratio},
          {"new_error_ratio", item.new_error_ratio}};
}

Json json_of(const ContextDifference& item) {
  return {{"field", item.field}, {"base", item.base_value}, {"new", item.new_value}};
}

template <class T>
Json list_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  const Json json{{"wavebench_comparison_schema", comparison_schema},
                  {"differences", list_of(comparison.differences)},
                  {"new_findings", list_of(comparison.new_findings)},
                  {"outcome", to_string(outcome(comparison))},
                  {"headline", headline(comparison)},
                  {"undecided", undecided_cases(comparison)},
                  {"advice", comparison.advice},
                  {"interleaved", comparison.interleaved},
                  {"partial", !comparison.partial.empty()},
                  {"threshold", comparison.options.threshold},
                  {"max_ratio", json_of(comparison.options.max_ratio)},
                  {"fail_on_inconclusive", comparison.options.fail_on_inconclusive},
                  {"fail_on_missing", comparison.options.fail_on_missing},
                  {"cases", list_of(comparison.cases)},
                  {"counters", list_of(comparison.counters)},
                  {"newly_failed", list_of(comparison.newly_failed)},
                  {"still_failed", list_of(comparison.still_failed)},
                  {"less_accurate", list_of(comparison.less_accurate)},
                  {"added", comparison.added},
                  {"missing", comparison.missing},
                  {"newly_skipped", list_of(comparison.newly_skipped)}};
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavebench
