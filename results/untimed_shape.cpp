#include "results/untimed_shape.h"

#include <algorithm>
#include <set>

#include "core/text.h"

namespace wavebench {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [text](std::string_view prefix) { return text.starts_with(prefix); });
}

/// What the user asked for that the case of that name stands for: "samples:4096/taps:8" and "threads:2".
std::vector<std::string> shapes_of(std::string_view name, bool chose_sizes) {
  // Making masks has no length, and the host layer gives no time by design.
  if (!starts_with_any(name, {"conv/", "plan/", "limit/"}) || name.ends_with("/device:host")) return {};
  std::vector<std::string> shapes;
  std::vector<std::string> size;
  for (const std::string_view part : split(name, '/')) {
    if (starts_with_any(part, {"threads:", "variant:"})) shapes.emplace_back(part);
    if (starts_with_any(part, {"custom-", "samples:", "taps:", "masks:", "input:"})) size.emplace_back(part);
  }
  // A workload's standard length is not in the name.
  if (size.empty() && name.starts_with("conv/")) size.emplace_back("the standard length");
  if (chose_sizes && !size.empty()) shapes.push_back(join(size, "/"));
  return shapes;
}

}  // namespace

std::optional<std::string> untimed_shape(const ResultFile& results, bool chose_sizes) {
  // Each shape with each kind of case that ran it, and with "" for any kind.
  std::set<std::pair<std::string, std::string_view>> ran;
  const auto kind_of = [](std::string_view name) { return name.starts_with("conv/") ? "conv" : ""; };
  const auto add = [&](const std::string& name) {
    for (const std::string& shape : shapes_of(name, chose_sizes))
      ran.insert({{shape, kind_of(name)}, {shape, ""}});
  };
  for (const Entry& entry : results.benchmarks) add(entry.name);
  for (const UntimedCase& item : results.failed) add(item.name);

  // A floor or a plan does not make up for the convolution itself.
  for (const UntimedCase& item : results.skipped) {
    for (const std::string& shape : shapes_of(item.name, chose_sizes)) {
      if (ran.contains({shape, kind_of(item.name)})) continue;
      return "nothing could be timed for " + shape + ": " + item.name + " was skipped (" + item.reason + ")";
    }
  }
  return std::nullopt;
}

}  // namespace wavebench
