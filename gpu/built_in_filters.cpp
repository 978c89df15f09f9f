// The four built-in device engines, as entries of the registry.
#include <algorithm>
#include <array>
#include <numeric>

#include "gpu/filters.h"

namespace wavebench::gpu {
namespace {

constexpr const char* tiered_name = "gpu-tiered";
constexpr const char* fewest_taps_name = "least-fft-taps";

// The accuracy rule allows a short mask little error, and a transform's does not shrink with the mask. On a
// signal of random signs, one tap uses up all that it is allowed, and this many two thirds. Direct sums of
// fewer taps take about as many instructions as a transform.
constexpr std::int64_t fewest_transformed_taps = 64;

bool is_summed(std::int64_t length, const Settings& settings) {
  return length < settings.at(fewest_taps_name);
}

/// Two filters that write different rows.
template <Real T>
class JoinedFilter : public DeviceFilter<T> {
 public:
  JoinedFilter(const DeviceBank<T>& bank, std::unique_ptr<DeviceFilter<T>> first,
               std::unique_ptr<DeviceFilter<T>> second)
      : DeviceFilter<T>(bank), parts_{std::move(first), std::move(second)} {}

  Counters counters(std::int64_t samples) const override {
    Counters sums = parts_[0]->counters(samples);
    for (const auto& [name, count] : parts_[1]->counters(samples)) sums[name] += count;
    return sums;
  }

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    for (const auto& part : parts_) {
      part->enqueue(signal, {output.begin, output.begin + output.count}, output.values, output.stride,
                    stream);
    }
  }

  std::array<std::unique_ptr<DeviceFilter<T>>, 2> parts_;
};

MaskList every_mask(std::int64_t count) {
  MaskList masks(static_cast<std::size_t>(count));
  std::iota(masks.begin(), masks.end(), 0);
  return masks;
}

}  // namespace

DeviceEngineInfo transforming_engine(const std::string& name, const std::string& description,
                                     const TransformPlanners& plan_transforms,
                                     std::vector<SettingInfo> settings) {
  const auto plan_by_length = [=]<Real T>(const DevicePlan<T>& plan) -> std::unique_ptr<DeviceFilter<T>> {
    MaskList summed;
    MaskList transformed;
    for (std::int64_t mask = 0; mask < plan.bank.size(); ++mask) {
      (is_summed(plan.bank.length(mask), plan.settings) ? summed : transformed).push_back(mask);
    }
    if (transformed.empty()) return plan_tiered(plan.bank, summed, plan.samples);
    auto transforms = std::get<TransformPlanner<T>>(plan_transforms)(plan, transformed);
    if (summed.empty()) return transforms;
    return std::make_unique<JoinedFilter<T>>(plan.bank, std::move(transforms),
                                             plan_tiered(plan.bank, summed, plan.samples));
  };
  const auto workers = [name](const std::vector<std::int64_t>& lengths, const Settings& values) {
    const auto summed =
        std::ranges::count_if(lengths, [&](auto length) { return is_summed(length, values); });
    std::vector<std::string> names;
    if (summed < std::ssize(lengths)) names.push_back(name);
    if (summed > 0) names.emplace_back(tiered_name);
    return names;
  };
  settings.push_back({.name = fewest_taps_name,
                      .description = "masks with fewer taps go to the tiered kernel",
                      .default_value = fewest_transformed_taps,
                      .least = fewest_transformed_taps,
                      .sweep = {128, 256}});
  return {name, description, plan_by_length, false, workers, std::move(settings)};
}

std::vector<DeviceEngineInfo> built_in_filters() {
  return {{.name = "gpu-naive",
           .description = "CUDA baseline: a thread for each output, reading global memory",
           .plan = [](const auto& plan) { return plan_naive(plan.bank, plan.samples); }},
          {.name = tiered_name,
           .description = "CUDA direct sums from shared memory, long masks as centre and sidelobes",
           .plan =
               [](const auto& plan) {
                 return plan_tiered(plan.bank, every_mask(plan.bank.size()), plan.samples);
               }},
          transforming_engine("gpu-fft", "CUDA overlap-save, fused into one kernel",
                              {plan_fused_fft<float>, plan_fused_fft<double>}, fused_fft_settings()),
          transforming_engine("gpu-cufft",
                              "CUDA baseline: batched overlap-save on cuFFT (on the host layer, FFTW)",
                              {plan_cufft<float>, plan_cufft<double>}, cufft_settings())};
}

}  // namespace wavebench::gpu
