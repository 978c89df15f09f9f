#include "results/untimed_shape.h"

#include <set>

#include "results/case_id.h"

namespace wavebench {
namespace {

/// What the user asked for that a case stands for: "samples:4096/taps:8" and "threads:2".
std::vector<std::string> shapes_of(const CaseId& id, bool chose_sizes) {
  // Making masks has no length, and the host layer gives no time by design.
  if ((id.kind != "conv" && id.kind != "plan" && id.kind != "limit") || id.setting("device") == "host")
    return {};
  std::vector<std::string> shapes;
  for (const CaseId::Setting& setting : id.settings_among({"threads", "variant"})) {
    shapes.push_back(CaseId{.settings = {setting}}.name());
  }
  std::string size = CaseId{.workload = id.workload.starts_with("custom-") ? id.workload : "",
                            .settings = id.settings_among({"samples", "taps", "masks", "input"})}
                         .name();
  // A workload's standard length is not in the name.
  if (size.empty() && id.kind == "conv") size = "the standard length";
  if (chose_sizes && !size.empty()) shapes.push_back(size);
  return shapes;
}

}  // namespace

std::optional<std::string> untimed_shape(const ResultFile& results, bool chose_sizes) {
  // Each shape with each kind of case that ran it, and with "" for any kind.
  std::set<std::pair<std::string, std::string_view>> ran;
  const auto kind_of = [](const CaseId& id) { return id.kind == "conv" ? "conv" : ""; };
  const auto add = [&](const std::string& name) {
    const CaseId id = CaseId::parse(name);
    for (const std::string& shape : shapes_of(id, chose_sizes))
      ran.insert({{shape, kind_of(id)}, {shape, ""}});
  };
  for (const Entry& entry : results.benchmarks) add(entry.name);
  for (const UntimedCase& item : results.failed) add(item.name);

  // A floor or a plan does not make up for the convolution itself.
  for (const UntimedCase& item : results.skipped) {
    const CaseId id = CaseId::parse(item.name);
    for (const std::string& shape : shapes_of(id, chose_sizes)) {
      if (ran.contains({shape, kind_of(id)})) continue;
      return "nothing could be timed for " + shape + ": " + item.name + " was skipped (" + item.reason + ")";
    }
  }
  return std::nullopt;
}

}  // namespace wavebench
