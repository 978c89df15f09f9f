// A BatchEngine on top of any Engine. It runs one signal at a time, and reduces whole rows of coefficients.
#include <algorithm>
#include <memory>

#include "core/buffer.h"
#include "core/error.h"
#include "core/registry.h"

namespace wavebench {
namespace {

// The coefficients of one run: enough to keep a GPU busy, and small beside any machine's memory.
constexpr std::int64_t adapter_tile_bytes = std::int64_t{32} << 20;
// Block engines waste a mask's length or more at the end of a run, so a tile grows to this many masks wide,
// within a limit.
constexpr std::int64_t adapter_tile_masks = 4;
constexpr std::int64_t adapter_most_growth = 8;

template <Real T>
class BatchAdapter final : public BatchEngineOf<T> {
 public:
  BatchAdapter(const EngineInfo& info, const BatchPlan& batch)
      : BatchEngineOf<T>(batch), reduction_(batch.reduction), engine_(info.plan(batch.plan)) {
    if (!engine_) throw Error("its plan function returned no engine");
    if (reduction_.keeps_all()) return;
    const MaskBank& bank = batch.plan.bank;
    const std::int64_t sample_values = bank.size() * bank.components();
    const std::int64_t least =
        std::max<std::int64_t>(adapter_tile_bytes / std::int64_t{sizeof(T)} / sample_values, 1);
    const std::int64_t width =
        std::clamp(adapter_tile_masks * bank.max_length(), least, adapter_most_growth * least);
    tile_columns_ = reduction_.columns_before(std::min(width, batch.plan.samples));
    tile_ = Buffer<T>(batch.samples_of({0, tile_columns_}).size() * sample_values);
  }

  void compute(const BatchJob<T>& job) override {
    for (std::int64_t signal = 0; signal < job.signals; ++signal) {
      if (reduction_.keeps_all()) {
        T* end = job.row(signal, job.masks - 1) + job.columns.size() * this->batch().components();
        engine_->run(job.signal(signal), job.columns, std::span(job.row(signal, 0), end), job.row_stride);
        continue;
      }
      for (std::int64_t first = job.columns.begin; first < job.columns.end; first += tile_columns_) {
        reduce_tile(job, signal, {first, std::min(first + tile_columns_, job.columns.end)});
      }
    }
  }

  std::string suspicion() const override { return engine_->suspicion(); }
  double flops() const override { return engine_->flops(); }

 private:
  void reduce_tile(const BatchJob<T>& job, std::int64_t signal, SampleRange columns) {
    const int components = this->batch().plan.bank.components();
    const SampleRange samples = this->batch().samples_of(columns);
    const std::int64_t stride = samples.size() * components;
    engine_->run(job.signal(signal), samples, tile_.span(), stride);
    const std::int64_t offset = (columns.begin - job.columns.begin) * this->batch().components();
    for (std::int64_t mask = 0; mask < job.masks; ++mask) {
      reduce_samples(reduction_, components, &tile_[mask * stride], columns.size(),
                     job.row(signal, mask) + offset);
    }
  }

  Reduction reduction_;
  std::int64_t tile_columns_ = 0;
  Buffer<T> tile_;
  std::unique_ptr<Engine> engine_;  // Last, so that a thread of its own ends before the tile goes.
};

}  // namespace

std::unique_ptr<BatchEngine> plan_batch(const EngineInfo& engine, const BatchPlan& batch) {
  if (engine.plan_batch && !batch.is_plain()) {
    std::unique_ptr<BatchEngine> own = engine.plan_batch(batch);
    if (own) return own;
  }
  return with_precision(batch.plan.precision, [&]<Real T>(T) -> std::unique_ptr<BatchEngine> {
    return std::make_unique<BatchAdapter<T>>(engine, batch);
  });
}

}  // namespace wavebench
