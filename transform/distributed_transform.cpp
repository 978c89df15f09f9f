#include "transform/distributed_transform.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "transform/rank_steps.h"

namespace wavebench::mpi {
namespace {

TileGrid grid_for(const Communicator& ranks, const BatchPlan& batch, std::optional<TileGrid> given) {
  if (given) return std::move(*given);
  return TileGrid::choose_for_batch(batch, ranks.size(),
                                    ranks.allreduce(batch.plan.options.threads, Reduce::min));
}

template <Real T>
bool is_finite(std::span<const T> values) {
  int faults = 0;  // No early exit, so that the loop is vectorised.
  for (const T value : values) faults |= !(std::abs(value) <= std::numeric_limits<T>::max());
  return faults == 0;
}

/// Blames the input if it is large enough to overflow anywhere in an FFT, and otherwise the engine.
template <Real T>
[[noreturn]] void refuse_row(std::int64_t mask, std::span<const T> signal, const BatchEngine& engine,
                             const std::string& name) {
  const auto size_of = [](const auto& values) {
    return std::accumulate(values.begin(), values.end(), 1.0,
                           [](double sum, double value) { return sum + std::abs(value); });
  };
  constexpr double largest_fft = 0x1p32;
  const double size = size_of(signal) * size_of(engine.batch().plan.bank.values());
  const double growth =
      engine.batch().reduction.output == OutputKind::power ? std::max(size, largest_fft) : largest_fft;
  if (size * growth < std::numeric_limits<T>::max()) {
    throw Error(name + " is at fault: row " + std::to_string(mask) +
                " of its result has a NaN or an infinity" +
                (engine.suspicion().empty() ? "" : "; " + engine.suspicion()) +
                ". Check it with validate --engine " + name);
  }
  throw InputError("row " + std::to_string(mask) + " of the result overflows " +
                   std::string(to_string(precision_of<T>)) + ": scale the signal or the masks down" +
                   (precision_of<T> == Precision::f32 ? ", or use --precision f64" : ""));
}

}  // namespace

template <Real T>
DistributedTransform<T>::DistributedTransform(const Communicator& ranks, EngineInfo engine, Plan plan,
                                              Distribution how)
    : engine_(std::move(engine)),
      batch_{std::move(plan), how.reduction, how.signals},
      padding_(how.padding),
      keeps_plans_(how.keeps_plans),
      grid_(grid_for(ranks, batch_, std::move(how.grid))),
      dealer_(ranks, how.schedule) {
  on_each_rank(ranks, [&] {
    rows_ = Buffer<T>(grid_.most_signals() * grid_.most_masks() * grid_.most_samples() * batch_.components());
  });
}

template <Real T>
void DistributedTransform<T>::run(std::span<const T> signal, const RowSink<T>& sink) {
  own_tiles_.clear();
  dealer_.deal(grid_.size(), [&](std::int64_t index) {
    own_tiles_.push_back(index);
    const Tile tile = grid_[index];
    std::span<const T> rows;
    dealer_.while_serving([&] { rows = compute(signal, tile); });
    const auto length = static_cast<std::size_t>(tile.range.size() * batch_.components());
    for (std::int64_t row = 0; !rows.empty(); ++row, rows = rows.subspan(length)) {
      const std::int64_t mask = tile.first_mask + row % tile.masks;
      dealer_.while_serving([&] {
        if (!is_finite(rows.first(length)))
          refuse_row(mask, signal, *planned_[tile.first_mask], engine_.name);
      });
      sink((tile.first_signal + row / tile.masks) * batch_.plan.bank.size() + mask, tile.range,
           rows.first(length));
    }
  });
}

template <Real T>
std::span<const T> DistributedTransform<T>::compute(std::span<const T> signal, const Tile& tile) {
  Plan plan = batch_.plan;
  plan.samples += 2 * padding_;
  if (std::ssize(signal) != batch_.signals * plan.samples) {
    throw InputError("the transform was planned for " + std::to_string(batch_.signals * plan.samples) +
                     " samples and given " + std::to_string(signal.size()));
  }
  if (!planned_.contains(tile.first_mask)) {
    if (!keeps_plans_) planned_.clear();
    BatchPlan band{plan, batch_.reduction, grid_.most_signals()};
    if (tile.masks < plan.bank.size()) band.plan.bank = plan.bank.slice(tile.first_mask, tile.masks);
    planned_[tile.first_mask] = plan_batch(engine_, band);
  }
  const std::int64_t stride = tile.range.size() * batch_.components();
  const std::span<T> rows = rows_.span().first(static_cast<std::size_t>(tile.signals * tile.masks * stride));
  const std::int64_t skipped = padding_ / batch_.reduction.hop;
  planned_[tile.first_mask]->run(
      signal.subspan(tile.first_signal * plan.samples, tile.signals * plan.samples),
      {skipped + tile.range.begin, skipped + tile.range.end}, rows, stride);
  return rows;
}

MaskBank broadcast_bank(const Communicator& ranks, const MaskBank* bank) {
  if (ranks.size() == 1) return *bank;
  std::vector<double> values;
  std::vector<std::int64_t> lengths;
  if (ranks.is_root()) {
    values.assign(bank->values().begin(), bank->values().end());
    for (std::int64_t mask = 0; mask < bank->size(); ++mask) lengths.push_back(bank->length(mask));
  }
  ranks.broadcast(values);
  ranks.broadcast(lengths);
  return {std::move(values), lengths, ranks.broadcast(ranks.is_root() && bank->is_complex())};
}

template class DistributedTransform<float>;
template class DistributedTransform<double>;

}  // namespace wavebench::mpi
