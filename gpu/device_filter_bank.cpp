#include "gpu/device_filter_bank.h"

#include <algorithm>

#include "gpu/device_registry.h"
#include "gpu/kernels/batch.h"

namespace wavebench::gpu {

// A GPU is quick enough for pieces of the larger kind, whatever the engine.
template <Real T>
DeviceFilterBank<T>::DeviceFilterBank(std::string_view engine, const BatchPlan& batch, EdgeRule rule)
    : batch_(batch, rule, false),
      runtime_(open_runtime(batch.plan.options)),
      stream_(runtime_->make_stream()) {
  const Plan& plan = batch_.plan.plan;
  const Reduction& reduction = batch_.plan.reduction;
  const std::int64_t width =
      batch_.plan.samples_of({0, std::min(batch_.piece_columns, batch_.columns.size())}).size();
  const Settings settings = select_settings(find_device_engine(engine).settings, plan.options.settings);
  filter_ = plan_filter(engine, DeviceBank<T>(runtime_, plan.bank), width, settings);
  if (rule != EdgeRule::zeros) padded_ = DeviceBuffer<T>(runtime_, plan.samples);
  if (!reduction.keeps_all())
    coefficients_ = DeviceBuffer<T>(runtime_, width * plan.bank.size() * plan.bank.components());
}

template <Real T>
void DeviceFilterBank<T>::run(std::span<const T> input, const BatchOutput<T>& output,
                              const BetweenPieces& between) {
  const std::int64_t signals = batch_.count_signals(input, output);
  for (std::int64_t index = 0; index < signals; ++index) {
    DeviceSpan<const T> signal{input.data() + index * batch_.samples, batch_.samples};
    if (padded_.size() > 0) {
      stream_->launch({divide_up(padded_.size(), batch_threads), batch_threads},
                      PadArguments<T>{signal, padded_.span(), batch_.before, batch_.rule});
      signal = padded_.span();
    }
    for (std::int64_t done = 0; done < batch_.columns.size(); done += batch_.piece_columns) {
      if (done > 0 || (index > 0 && index % batch_.piece_signals == 0)) {
        stream_->synchronize();
        between();
      }
      const std::int64_t begin = batch_.columns.begin + done;
      enqueue(signal, {begin, std::min(begin + batch_.piece_columns, batch_.columns.end)},
              output.values + index * output.signal_stride + done * batch_.plan.components(),
              output.row_stride);
    }
  }
  stream_->synchronize();
}

template <Real T>
void DeviceFilterBank<T>::enqueue(DeviceSpan<const T> signal, SampleRange columns, T* rows,
                                  std::int64_t row_stride) {
  const Reduction& reduction = batch_.plan.reduction;
  const std::int64_t masks = filter_->masks();
  const DeviceSpan<T> output{rows, (masks - 1) * row_stride + columns.size() * batch_.plan.components()};
  if (reduction.keeps_all()) return filter_->enqueue({signal}, columns, output, row_stride, *stream_);
  const SampleRange samples = batch_.plan.samples_of(columns);
  const std::int64_t stride = samples.size() * filter_->components();
  filter_->enqueue({signal}, samples, coefficients_.span(), stride, *stream_);
  stream_->launch({divide_up(masks * columns.size(), batch_threads), batch_threads},
                  ReduceArguments<T>{coefficients_.span(), stride, output, row_stride, masks, columns.size(),
                                     reduction.hop, filter_->components(), reduction.output});
}

template class DeviceFilterBank<float>;
template class DeviceFilterBank<double>;

}  // namespace wavebench::gpu
