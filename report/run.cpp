#include "report/run.h"

#include <algorithm>
#include <cmath>

#include "core/median.h"

namespace wavebench::page {
namespace {

bool is_from_wavebench(const ResultFile& results) { return results.context.contains("wavebench_version"); }

void add_cases(Groups<Case>& cases, const ResultFile& results, const Groups<std::string>& failures) {
  std::map<std::string_view, std::map<std::string, std::vector<double>>> samples;
  for (const Entry& entry : results.benchmarks) {
    for (const auto& [key, value] : entry.counters) {
      if (std::isfinite(value)) samples[entry.name][key].push_back(value);
    }
  }
  for (CaseSummary& summary : summarise(results)) {
    if (failures.find(summary.name) != nullptr) continue;
    Spreads spreads;
    for (const auto& [key, values] : samples[summary.name]) {
      spreads[key] = {median(values), std::ranges::min(values), std::ranges::max(values)};
    }
    Case& item = cases[summary.name];
    item = Case(std::move(summary), results, std::move(spreads));
  }
}

}  // namespace

Case::Case(CaseSummary summary, const ResultFile& results, Spreads spreads)
    : CaseSummary(std::move(summary)),
      id(CaseId::parse(name)),
      is_on_gpu(results.gpu_engines.contains(id.subject)),
      is_checked(is_from_wavebench(results) && !labels.contains(unchecked_label)),
      spreads_(std::move(spreads)) {}

std::string Case::lender() const {
  const std::string ran = label("ran");
  return ran.find('+') == std::string::npos && ran != id.subject ? ran : "";
}

std::string Case::notes() const {
  return join_given({is_implausible() ? implausible_note : "",
                     labels.contains(unchecked_label) ? "not checked" : "", relative_deviation ? "mean" : "",
                     ran_note(), is_oversubscribed() ? "oversubscribed" : "", join_given(gpu_notes(), ", ")},
                    ", ");
}

std::optional<Range> Case::rate() const {
  const std::optional<Range> items = spread("items_per_second");
  return items ? items : spread("bytes_per_second");
}

std::string Case::rate_unit() const {
  if (!spread("items_per_second")) return "B/s";
  return (label("item").empty() ? "item" : label("item")) + "/s";
}

Run::Run(std::span<const Source> sources) {
  Groups<std::string> failures;
  Groups<std::string> skips;
  ResultFile contexts;
  for (const Source& source : sources) {
    contexts.merge({.context = source.results.context}, 0);
    gpu_engines.insert(source.results.gpu_engines.begin(), source.results.gpu_engines.end());
    is_ours = is_ours || is_from_wavebench(source.results);
    is_partial = is_partial || source.results.is_partial();
    for (const UntimedCase& item : source.results.failed) failures[item.name] = item.reason;
    for (const UntimedCase& item : source.results.skipped) skips[item.name] = item.reason;
    for (const PlatformFinding& item : source.results.findings) findings[item.name] = item.detail;
  }
  context = std::move(contexts.context);
  // Each file is summarised by itself, so that no time is divided by a floor from another.
  for (const Source& source : sources) add_cases(cases, source.results, failures);
  for (const Source& source : sources) {
    const std::vector<Survey>& own = source.results.surveys;
    std::erase_if(surveys, [&own](const Survey* item) {
      return std::ranges::count(own, item->name, &Survey::name) > 0;
    });
    for (const Survey& survey : own) {
      if (failures.find(survey.name) == nullptr) surveys.push_back(&survey);
    }
  }
  for (const auto& [name, reason] : failures) failed.push_back({name, reason});
  for (const auto& [name, reason] : skips) {
    if (cases.find(name) == nullptr && failures.find(name) == nullptr) skipped.push_back({name, reason});
  }
}

Cases Run::of_kind(const std::string& kind) const {
  return where(
      [&](const Case& item) { return item.is_checked && item.id.kind == kind && !is_tuned(item.id); });
}

DeviceShares Run::shares_of(const Case& item) const {
  return device_shares(item, [this](const std::string& name) { return cases.find(name); });
}

Cases Run::where(const std::function<bool(const Case&)>& holds) const {
  Cases chosen;
  for (const auto& [name, item] : cases) {
    if (holds(item)) chosen.push_back(&item);
  }
  return chosen;
}

}  // namespace wavebench::page
