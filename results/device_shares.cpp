#include "results/device_shares.h"

#include "results/case_id.h"

namespace wavebench {

DeviceShares device_shares(const CaseSummary& item, const FindCase& find) {
  const auto share = [&](const char* counter, const CaseId& limit_id, const char* limit_counter) {
    const CaseSummary* limit_case = find(limit_id.name());
    const Share found{find_in(item.counters, counter).value_or(0),
                      limit_case == nullptr ? 0 : find_in(limit_case->counters, limit_counter).value_or(0)};
    return found.rate > 0 && found.limit > 0 ? std::optional(found) : std::nullopt;
  };
  const CaseId peak{.kind = "limit", .subject = "gpu-fma", .precision = CaseId::parse(item.name).precision};
  DeviceShares shares{.bandwidth = share("bytes_per_second", {"limit", "gpu-copy"}, "bytes_per_second"),
                      .arithmetic = share("flops_per_second", peak, "items_per_second")};
  if (shares.arithmetic && shares.arithmetic->part() > 1) {
    shares.arithmetic.reset();
    shares.beats_direct_sum = true;
  }
  return shares;
}

}  // namespace wavebench
