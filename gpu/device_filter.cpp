#include "gpu/device_filter.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "core/text.h"
#include "gpu/filters.h"

namespace wavebench::gpu {
namespace {

// The accuracy rule allows a short mask little error, and a transform's does not shrink with the mask. On a
// signal of random signs, one tap uses up all that it is allowed, and this many two thirds. Direct sums of
// fewer taps take about as many instructions as a transform.
constexpr std::int64_t fewest_transformed_taps = 64;

bool is_summed(std::int64_t length) { return length < fewest_transformed_taps; }

/// Two filters that write different rows.
template <Real T>
class JoinedFilter : public DeviceFilter<T> {
 public:
  JoinedFilter(const DeviceBank<T>& bank, std::unique_ptr<DeviceFilter<T>> first,
               std::unique_ptr<DeviceFilter<T>> second)
      : DeviceFilter<T>(bank), parts_{std::move(first), std::move(second)} {}

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    for (const auto& part : parts_) {
      part->enqueue(signal, {output.begin, output.begin + output.count}, output.values, output.stride,
                    stream);
    }
  }

  std::array<std::unique_ptr<DeviceFilter<T>>, 2> parts_;
};

/// Long masks go to `plan_transforms`, and short ones to the tiered kernel.
template <Real T, class Planner>
std::unique_ptr<DeviceFilter<T>> plan_by_length(const DeviceBank<T>& bank, std::int64_t samples,
                                                Planner plan_transforms) {
  MaskList summed;
  MaskList transformed;
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    (is_summed(bank.length(mask)) ? summed : transformed).push_back(mask);
  }
  if (transformed.empty()) return plan_tiered(bank, summed, samples);
  auto transforms = plan_transforms(bank, transformed, samples);
  if (summed.empty()) return transforms;
  return std::make_unique<JoinedFilter<T>>(bank, std::move(transforms), plan_tiered(bank, summed, samples));
}

MaskList every_mask(std::int64_t count) {
  MaskList masks(static_cast<std::size_t>(count));
  std::iota(masks.begin(), masks.end(), 0);
  return masks;
}

}  // namespace

template <Real T>
DeviceFilter<T>::DeviceFilter(const DeviceBank<T>& bank)
    : runtime_(bank.runtime()),
      rows_(std::vector<double>(bank.size() * bank.components()), std::vector<std::int64_t>(bank.size(), 1),
            bank.components() == 2),
      max_length_(bank.max_length()) {}

template <Real T>
void DeviceFilter<T>::enqueue(SignalWindow<T> signal, SampleRange range, DeviceSpan<T> output,
                              std::int64_t row_stride, Stream& stream) {
  check_layout(range.end, range, output.size, row_stride);
  if (range.size() == 0) return;
  const DeviceSpan<const T> samples = signal.samples;
  if (samples.data == nullptr || samples.size < 1 || output.data == nullptr) {
    throw InputError("the signal and the output need device memory of at least one sample");
  }
  const T* output_end = output.data + (masks() - 1) * row_stride + range.size() * components();
  const std::less<const T*> before;
  if (before(samples.data, output_end) && before(output.data, samples.data + samples.size)) {
    throw InputError("the output overlaps the signal: give it a buffer of its own");
  }
  launch(signal, {output, row_stride, range.begin, range.size()}, stream);
}

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_filter(std::string_view engine, const DeviceBank<T>& bank,
                                             std::int64_t samples) {
  if (samples < 1) throw InputError("the signal is empty: it needs at least one sample");
  if (engine == "gpu-naive") return plan_naive(bank, samples);
  if (engine == "gpu-tiered") return plan_tiered(bank, every_mask(bank.size()), samples);
  if (engine == "gpu-fft") return plan_by_length(bank, samples, plan_fused_fft<T>);
  if (engine == "gpu-cufft") return plan_by_length(bank, samples, plan_cufft<T>);
  throw InputError("unknown GPU engine " + quote(engine) +
                   ": use gpu-naive, gpu-tiered, gpu-fft or gpu-cufft");
}

std::vector<std::string> kernels_for(std::string_view engine, const std::vector<std::int64_t>& lengths) {
  if (engine != "gpu-fft" && engine != "gpu-cufft") return {std::string(engine)};
  std::vector<std::string> names;
  if (!std::ranges::all_of(lengths, is_summed)) names.emplace_back(engine);
  if (std::ranges::any_of(lengths, is_summed)) names.emplace_back("gpu-tiered");
  return names;
}

template class DeviceFilter<float>;
template class DeviceFilter<double>;
template std::unique_ptr<DeviceFilter<float>> plan_filter(std::string_view, const DeviceBank<float>&,
                                                          std::int64_t);
template std::unique_ptr<DeviceFilter<double>> plan_filter(std::string_view, const DeviceBank<double>&,
                                                           std::int64_t);

}  // namespace wavebench::gpu
