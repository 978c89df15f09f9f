#include "results/cpu_roofline.h"

#include <algorithm>

#include "results/case_id.h"

namespace wavebench {

std::optional<CpuRoofline> cpu_roofline(const CaseSummary& item, const FindCase& find) {
  if (!item.floor_ratio) return std::nullopt;
  CpuRoofline roofline{.ratio = *item.floor_ratio};
  const CaseId floor = CaseId::parse(find_in(item.labels, "floor").value_or(""));
  const CaseSummary* peak =
      find(CaseId{"limit", "fma", "", floor.precision, floor.settings_among({"threads"})}.name());
  const double rate = find_in(item.counters, "flops_per_second").value_or(0);
  const double most = peak == nullptr ? 0 : find_in(peak->counters, "items_per_second").value_or(0);
  // An engine that seems to beat the peak has not done the operations that it was credited with.
  if (!(rate > 0 && rate <= most)) return roofline;
  roofline.arithmetic_seconds = item.median_seconds * rate / most;
  roofline.is_arithmetic_bound = most / rate < roofline.ratio;
  roofline.ratio = std::min(roofline.ratio, most / rate);
  return roofline;
}

}  // namespace wavebench
