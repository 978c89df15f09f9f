// Shares a run among threads. A task is a tile of the signals and a few masks of a group. Each thread owns
// the tasks of one slice of time, so it writes the pages that it touched first, and then helps with the
// others' slices, so a slow core does not hold up the run. No output bit depends on who does what.
#include "cpu/cpu_engine.h"

#include <omp.h>

#include <atomic>
#include <iterator>
#include <vector>

#include "core/buffer.h"
#include "core/parallel_rows.h"
#include "core/rounding.h"
#include "cpu/group_filter.h"

namespace wavebench::cpu {
namespace {

// A thread that takes over part of a tile transforms the signal again: eight masks make that worth it.
constexpr std::int64_t most_masks_per_task = 8;
// Enough for threads to finish close together.
constexpr std::int64_t tasks_per_thread = 4;

/// How one group's work on a range is cut up. Task t is tile t / tasks_per_tile.
struct TaskGrid {
  std::int64_t steps = 0;  ///< Of all the signals.
  std::int64_t tile_steps = 0;
  std::int64_t masks_per_task = 0;
  std::int64_t tasks_per_tile = 0;
  std::int64_t tasks = 0;
};

/// The next task of one thread's slice of one group, on a cache line of its own.
struct alignas(2 * cache_line_bytes) Cursor {
  std::atomic<std::int64_t> next{0};
  std::int64_t end = 0;
};

template <Real T>
class Runner {
 public:
  Runner(const BatchPlan& batch, const Tuning& tuning)
      : tuning_(tuning),
        kernels_(kernels_for<T>(batch.plan.options.variant)),
        tables_(kernels_.lanes),
        components_(batch.components()) {
    std::int64_t scratch_size = 0;
    for (const MaskGroup& group : plan_groups(batch, kernels_.lanes, tuning.forced_block)) {
      auto filter = make_filter(batch, group);
      scratch_size = std::max(scratch_size, filter->scratch_size());
      groups_.push_back({std::move(filter), std::ssize(group.masks), {}});
      work_per_column_ += group.work;
    }
    const int threads =
        threads_for(batch.columns(), batch.signals, threads_or_all(batch.plan.options.threads));
    for (int thread = 0; thread < threads; ++thread) scratch_.emplace_back(scratch_size);
    cursors_ = std::vector<Cursor>(scratch_.size() * groups_.size());
  }

  double flops(std::int64_t columns) const {
    double total = 0;
    for (const Group& group : groups_) {
      total += static_cast<double>(divide_up(columns, group.filter->step())) * group.filter->step_flops();
    }
    return total;
  }

  void run(const BatchJob<T>& job) {
    const std::int64_t values = job.signals * job.masks * job.columns.size() * components_;
    const bool streaming = values * std::int64_t{sizeof(T)} >= tuning_.streaming_bytes;
    const int threads = threads_for(job.columns.size(), job.signals, static_cast<int>(scratch_.size()));
    deal_tasks(job, threads);
    if (threads == 1) return work(job, streaming, 0, 1);
      // OpenMP may give fewer threads than asked for. Those that come take all the tasks.
#pragma omp parallel num_threads(threads)
    work(job, streaming, omp_get_thread_num(), threads);
  }

 private:
  struct Group {
    std::unique_ptr<GroupFilter<T>> filter;
    std::int64_t masks;
    TaskGrid grid;
  };

  std::unique_ptr<GroupFilter<T>> make_filter(const BatchPlan& batch, const MaskGroup& group) {
    if (group.block == 0)
      return (group.fold == 1 ? make_fir_filter<T> : make_dot_filter<T>)(batch, group, kernels_);
    return (group.fold == 1 ? make_block_filter<T> : make_folded_filter<T>)(batch, group, kernels_, tables_);
  }

  int threads_for(std::int64_t columns, std::int64_t signals, int most) const {
    const double useful = work_per_column_ * static_cast<double>(columns) * static_cast<double>(signals) /
                          tuning_.work_per_thread;
    return static_cast<int>(std::clamp(useful, 1.0, static_cast<double>(most)));
  }

  Cursor& cursor(int thread, std::size_t group) {
    return cursors_[static_cast<std::size_t>(thread) * groups_.size() + group];
  }

  /// Tiles shrink until there is one for each thread, and then tasks get fewer masks until there are enough.
  void deal_tasks(const BatchJob<T>& job, int threads) {
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      auto& [filter, masks, grid] = groups_[index];
      grid.steps = job.signals * divide_up(job.columns.size(), filter->step());
      grid.tile_steps = std::min(filter->max_tile_steps(), divide_up(grid.steps, threads));
      const std::int64_t tiles = divide_up(grid.steps, grid.tile_steps);
      const std::int64_t parts = divide_up(tasks_per_thread * threads, tiles);
      grid.masks_per_task = std::min(most_masks_per_task, divide_up(masks, parts));
      grid.tasks_per_tile = divide_up(masks, grid.masks_per_task);
      grid.tasks = tiles * grid.tasks_per_tile;
      for (int thread = 0; thread < threads; ++thread) {
        cursor(thread, index).next.store(grid.tasks * thread / threads, std::memory_order_relaxed);
        cursor(thread, index).end = grid.tasks * (thread + 1) / threads;
      }
    }
  }

  void work(const BatchJob<T>& job, bool streaming, int thread, int threads) {
    Tile<T> tile{job, components_, streaming, scratch_[static_cast<std::size_t>(thread)].data()};
    for (int turn = 0; turn < threads; ++turn) {
      for (std::size_t index = 0; index < groups_.size(); ++index) {
        drain(groups_[index], cursor((thread + turn) % threads, index), tile);
      }
    }
    if (streaming) finish_streaming();
  }

  static void drain(const Group& group, Cursor& tasks, Tile<T>& tile) {
    const TaskGrid& grid = group.grid;
    std::int64_t prepared = -1;
    while (tasks.next.load(std::memory_order_relaxed) < tasks.end) {
      const std::int64_t task = tasks.next.fetch_add(1, std::memory_order_relaxed);
      if (task >= tasks.end) return;
      if (task / grid.tasks_per_tile != prepared) {
        prepared = task / grid.tasks_per_tile;
        tile.first_step = prepared * grid.tile_steps;
        tile.steps = std::min(grid.tile_steps, grid.steps - tile.first_step);
        group.filter->prepare(tile);
      }
      const std::int64_t first = task % grid.tasks_per_tile * grid.masks_per_task;
      group.filter->apply(tile, first, std::min(group.masks, first + grid.masks_per_task));
    }
  }

  Tuning tuning_;
  const Kernels<T>& kernels_;
  TableCache<T> tables_;
  int components_;
  std::vector<Group> groups_;
  double work_per_column_ = 0;
  std::vector<Buffer<T>> scratch_;  // One a thread, untouched until that thread runs.
  std::vector<Cursor> cursors_;
};

template <Real T>
class CpuEngine final : public EngineOf<T> {
 public:
  CpuEngine(const Plan& plan, const Tuning& tuning) : EngineOf<T>(plan), runner_({plan}, tuning) {}

  void compute(const Job<T>& job) override {
    const Plan& plan = this->plan();
    runner_.run(
        {job.signal.data(), 1, plan.samples, plan.bank.size(), job.range, job.output, job.row_stride});
  }
  double flops() const override { return runner_.flops(this->plan().samples); }

 private:
  Runner<T> runner_;
};

template <Real T>
class CpuBatchEngine final : public BatchEngineOf<T> {
 public:
  CpuBatchEngine(const BatchPlan& batch, const Tuning& tuning)
      : BatchEngineOf<T>(batch), runner_(batch, tuning) {}

  void compute(const BatchJob<T>& job) override { runner_.run(job); }
  double flops() const override { return runner_.flops(this->batch().columns()); }

 private:
  Runner<T> runner_;
};

}  // namespace

std::unique_ptr<Engine> plan_engine(const Plan& plan, const Tuning& tuning) {
  if (plan.precision == Precision::f32) return std::make_unique<CpuEngine<float>>(plan, tuning);
  return std::make_unique<CpuEngine<double>>(plan, tuning);
}

EngineInfo cpu_engine(const Tuning& tuning) {
  const auto plan_own_batch = [tuning](const BatchPlan& batch) {
    return with_precision(batch.plan.precision, [&]<Real T>(T) -> std::unique_ptr<BatchEngine> {
      return std::make_unique<CpuBatchEngine<T>>(batch, tuning);
    });
  };
  return {.name = "cpu",
          .description = "tuned: vector FIR for short masks, fused overlap-save for long ones, on all cores",
          .plan = [tuning](const Plan& plan) { return plan_engine(plan, tuning); },
          .variants = [](const EngineOptions&) { return vector_targets(); },
          .uses_threads = true,
          .cost_per_tap = false,
          .plan_batch = plan_own_batch};
}

}  // namespace wavebench::cpu
