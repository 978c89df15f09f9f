#include "results/result_file.h"

#include <algorithm>

#include "core/text.h"
#include "results/job_fields.h"
#include "results/survey_figures.h"

namespace wavebench {
namespace {

auto named(std::string_view name) {
  return [name](const auto& item) { return item.name == name; };
}

void merge_context(Context& context, const Context& other) {
  const bool has_job = records_job(context);
  const auto ranks = [](const Context& job) { return parse_number(context_text(job, "ranks")).value_or(0); };
  const bool is_larger = ranks(other) > ranks(context);
  // As when a run is resumed in another shell.
  if (has_job && records_job(other) && ranks(other) == ranks(context) &&
      tuning_fields(context) != tuning_fields(other))
    context["mpi_tuning_changed"] = true;
  for (const auto& [key, value] : other) {
    if (has_job && key.starts_with(tuning_prefix)) continue;
    ContextValue& kept = context.emplace(key, value).first->second;
    if (is_larger && is_placement_field(key)) kept = value;
    if (key == "ranks" || key == "nodes") kept = std::max(kept, value);
    if (key == "gpu" && context_text(context, key) == "none") kept = value;
  }
}

}  // namespace

void ResultFile::fail(const std::string& name, const std::string& reason) {
  if (std::ranges::none_of(failed, named(name))) failed.push_back({name, reason});
  std::erase_if(benchmarks, named(name));
  std::erase_if(skipped, named(name));
  std::erase_if(surveys, named(name));
}

void ResultFile::skip(const std::string& name, const std::string& reason) {
  if (!has_time(name) && !has_reason(name)) skipped.push_back({name, reason});
}

void ResultFile::merge(const ResultFile& other, std::int64_t launch) {
  merge_context(context, other.context);
  gpu_engines.insert(other.gpu_engines.begin(), other.gpu_engines.end());
  for (const Entry& entry : other.benchmarks) {
    if (std::ranges::any_of(failed, named(entry.name))) continue;
    std::erase_if(skipped, named(entry.name));
    benchmarks.emplace_back(entry).launch = launch;
  }
  for (const Survey& survey : other.surveys) {
    if (std::ranges::none_of(failed, named(survey.name))) add_survey(surveys, survey);
  }
  for (const UntimedCase& item : other.failed) fail(item.name, item.reason);
  for (const UntimedCase& item : other.skipped) skip(item.name, item.reason);
  for (const PlatformFinding& item : other.findings) {
    if (std::ranges::none_of(findings, named(item.name))) findings.push_back(item);
  }
}

bool ResultFile::is_partial() const { return context_text(context, "partial") == "true"; }

bool ResultFile::has_time(std::string_view name) const {
  return std::ranges::any_of(benchmarks, named(name));
}

bool ResultFile::has_reason(std::string_view name) const {
  return std::ranges::any_of(failed, named(name)) || std::ranges::any_of(skipped, named(name));
}

std::string context_text(const Context& context, std::string_view key) {
  const auto field = context.find(key);
  if (field == context.end()) return {};
  const ContextValue& value = field->second;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* count = std::get_if<std::int64_t>(&value)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number);
  return std::get<std::string>(value);
}

}  // namespace wavebench
