#include "bench/cpu/chosen_shapes.h"

#include "core/signal.h"

namespace wavebench {
namespace {

template <class T>
std::vector<T> or_default(const std::vector<T>& list, T value) {
  return list.empty() ? std::vector<T>{value} : list;
}

Workload workload_of(const ShapeFlags& shapes) {
  const MaskFlags& masks = shapes.masks();
  if (masks.oversample() != 1 && shapes.input().signal() == nullptr) {
    throw InputError("--oversample does not apply to benchmarks on noise: raise --samples, or give --input");
  }
  const MaskSpec spec = shapes.spec();
  return masks.file().empty() ? custom_workload(spec) : custom_workload(masks.bank());
}

/// Each of them with every hop and output that the flags list.
std::vector<Workload> with_reductions(const std::vector<Workload>& workloads, const ShapeFlags& shapes) {
  std::vector<Workload> reduced;
  for (const Workload& workload : workloads) {
    for (const std::int64_t hop : or_default(shapes.hops(), workload.reduction.hop)) {
      for (const OutputKind output : or_default(shapes.outputs(), workload.reduction.output)) {
        reduced.emplace_back(workload).reduction = {hop, output};
      }
    }
  }
  return reduced;
}

std::vector<Workload> chosen_workloads(const ShapeFlags& shapes) {
  if (shapes.taps().empty() && !shapes.mask_counts().empty()) {
    throw InputError("--mask-count sets the size of a sweep: give --taps as well");
  }
  std::vector<Workload> banks;
  if (!shapes.has_own_bank()) {
    banks = standard_workloads();
    const bool has_own_signal = !shapes.samples().empty() || shapes.input().signal() != nullptr;
    for (const Workload& workload : reduced_workloads()) {
      // The others are standard banks again, which --hop would make into the same cases.
      const bool is_batch = workload.signals > 1;
      if (is_batch ? !has_own_signal : shapes.hops().empty()) banks.push_back(workload);
    }
  }
  if (shapes.has_own_masks()) banks.push_back(workload_of(shapes));
  for (const std::int64_t masks : or_default(shapes.mask_counts(), standard_sweep_masks)) {
    for (const std::int64_t taps : shapes.taps()) banks.push_back(sweep_workload(taps, masks));
  }
  if (const SignalFile* input = shapes.input().signal()) {
    if (!shapes.samples().empty()) throw InputError("--input has its own length: leave out --samples");
    if (!shapes.signals().empty()) throw InputError("--input has its own channels: leave out --signals");
    return with_reductions(
        on_signal(banks, oversample(input->samples, shapes.masks().oversample()), input->channels), shapes);
  }
  std::vector<Workload> workloads;
  for (const Workload& bank : banks) {
    for (const std::int64_t samples : or_default(shapes.samples(), bank.samples)) {
      for (const std::int64_t signals : or_default(shapes.signals(), bank.signals)) {
        workloads.push_back(bank.with_samples(samples).with_signals(signals));
      }
    }
  }
  return with_reductions(workloads, shapes);
}

}  // namespace

Shapes chosen_shapes(const ShapeFlags& flags) {
  return {.workloads = chosen_workloads(flags),
          .threads = or_default<std::int64_t>(flags.threads(), 0),
          .variants = flags.variants(),
          .max_gmac = flags.max_gmac(),
          .has_own_bank = flags.has_own_bank(),
          .has_own_shape = flags.has_own_shape()};
}

}  // namespace wavebench
