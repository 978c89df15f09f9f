#include "validate/validation_json.h"

#include <nlohmann/json.hpp>

namespace wavebench {
namespace {

using Json = nlohmann::ordered_json;

Json notes_json(const std::vector<CaseNote>& notes) {
  Json list = Json::array();
  for (const CaseNote& note : notes) list.push_back({{"name", note.name}, {"reason", note.reason}});
  return list;
}

Json result_json(const ConformanceResult& result) {
  std::vector<CaseNote> skipped = result.skipped;
  skipped.insert(skipped.end(), result.left_out.begin(), result.left_out.end());
  return {{"name", result.name()},
          {"engine", result.engine},
          {"variant", result.variant},
          {"precision", to_string(result.precision)},
          {"on_host", result.on_host},
          {"verdict", to_string(result.verdict())},
          {"error_ratio", result.verdict() == Verdict::skipped ? Json() : Json(result.error_ratio)},
          {"passed", result.passed},
          {"failed", notes_json(result.failed)},
          {"skipped", notes_json(skipped)},
          {"delegated", notes_json(result.delegated)}};
}

Json fault_json(const MpiFault& fault) {
  Json entry = {{"function", fault.function},
                {"symptom", fault.symptom},
                {"cases", fault.cases},
                {"types", fault.types},
                {"operations", fault.operations},
                {"case", fault.case_name},
                {"seed", fault.seed},
                {"rank", fault.rank < 0 ? Json() : Json(fault.rank)},
                {"call", fault.call},
                {"circumstances", fault.circumstances},
                {"description", fault.description}};
  const auto add_if_any = [&](const char* key, const std::string& text) {
    if (!text.empty()) entry[key] = text;
  };
  add_if_any("element", fault.element);
  add_if_any("actual", fault.actual);
  add_if_any("expected", fault.expected);
  add_if_any("known_bug", fault.known_bug);
  add_if_any("reference", fault.reference);
  add_if_any("reproducer", fault.reproducer);
  return entry;
}

Json sweep_json(const SweepResult& sweep) {
  Json faults = Json::array();
  for (const MpiFault& fault : sweep.faults) faults.push_back(fault_json(fault));
  return {{"first_seed", sweep.first_seed},
          {"last_seed", sweep.last_seed},
          {"seconds", sweep.seconds},
          {"cases", sweep.cases},
          {"faults", faults},
          {"calls_in_common", sweep.calls_in_common}};
}

Json platform_json(const PlatformResult& result) {
  Json entry = {{"library", result.library},
                {"ranks", result.ranks},
                {"nodes", result.nodes},
                {"job", result.job},
                {"strict", result.is_strict},
                {"verdict", to_string(result.verdict())},
                {"passed", result.passed},
                {"failed", notes_json(result.failed)},
                {"skipped", notes_json(result.skipped)}};
  if (result.sweep) entry["sweep"] = sweep_json(*result.sweep);
  return entry;
}

}  // namespace

std::string validation_json(std::span<const ConformanceResult> results, const ConformanceOptions& options,
                            const PlatformResult* platform) {
  Json engines = Json::array();
  for (const ConformanceResult& result : results) engines.push_back(result_json(result));
  Json file = {{"wavebench_validation", validation_schema},
               {"context",
                {{"version", WAVEBENCH_VERSION},
                 {"seed", options.seed},
                 {"threads", options.engine.threads},
                 {"case_filter", options.case_filter}}},
               {"verdict", to_string(overall_verdict(results, platform))},
               {"engines", engines},
               {"findings", platform != nullptr ? notes_json(platform->findings) : Json::array()}};
  if (!options.engine.settings.empty()) file["context"]["settings"] = options.engine.settings;
  if (platform != nullptr) file["mpi"] = platform_json(*platform);
  // An engine's own message need not be UTF-8.
  return file.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

std::string validation_json(const AgainstReport& report) {
  const CheckResult& check = report.check;
  ConformanceResult result{.engine = "against",
                           .variant = "",
                           .precision = report.precision,
                           .passed = check.passed() ? 1 : 0,
                           .error_ratio = check.error_ratio};
  if (!check.passed()) result.failed.push_back({report.result_file, describe(check)});
  const auto parts = [](std::complex<double> value) { return Json::array({value.real(), value.imag()}); };

  ConformanceOptions options;
  options.engine.threads = report.threads;
  Json file = Json::parse(validation_json({&result, 1}, options));
  file["against"] = {{"result", report.result_file},
                     {"input", report.input_file},
                     {"rel_l2", check.rel_l2},
                     {"mask", check.worst.mask},
                     {"sample", check.worst.sample},
                     {"expected", parts(check.worst.expected)},
                     {"actual", parts(check.worst.actual)},
                     {"cause", check.cause},
                     {"tolerance", report.tolerance},
                     {"warning", report.warning},
                     {"command", report.command}};
  if (check.worst.signal) file["against"]["signal"] = *check.worst.signal;
  // Nor need a file's name.
  return file.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavebench
