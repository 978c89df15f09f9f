#include "cli/mpi_transform.h"

#include "core/signal.h"
#include "core/text.h"
#include "mpi/placement.h"
#include "mpi/shared_array.h"
#include "system/progress.h"
#include "transform/distributed_transform.h"
#include "transform/parallel_npy.h"

namespace wavebench {
namespace {

using mpi::Communicator;

/// Otherwise a loop that meant each rank to have a file of its own would quietly get only rank 0's.
void require_same_arguments(const Communicator& world, const CommandLine& line) {
  const std::string own = join(line.arguments(), "\n");
  std::string roots = own;
  world.broadcast(roots);
  world.agree([&] {
    if (own == roots) return;
    throw InputError(
        "the ranks of one transform need the same arguments: set WAVEBENCH_NO_MPI=1 to run separate ones");
  });
}

/// Only rank 0 has `request`, and has read the files that the record depends on.
TransformRecord share_record(const Communicator& world, const TransformFlags& flags,
                             const TransformRequest* request) {
  const MaskBank bank = broadcast_bank(world, request != nullptr ? &request->record.plan.bank : nullptr);
  const std::int64_t samples = world.broadcast(request != nullptr ? request->record.plan.samples : 0);
  const double rate = world.broadcast(request != nullptr ? request->record.sample_rate.value_or(0) : 0);
  if (request != nullptr) return request->record;
  return flags.record(bank, samples, rate > 0 ? std::optional(rate) : std::nullopt);
}

template <Real T>
void share_signal(const Communicator& world, mpi::SharedArray<T>& shared, std::vector<double> samples) {
  std::vector<T> rounded;
  world.on_root([&] { rounded = checked_signal<T>(samples); });
  samples = std::vector<double>();
  shared.broadcast(rounded);
}

template <Real T>
void write_transform(const Communicator& world, const TransformFlags& flags, const TransformRecord& record,
                     std::vector<double> samples, TransformFiles* files, mpi::Sharing sharing) {
  Plan plan = record.plan;
  plan.options = place_engine(world, plan.options);
  mpi::SharedArray<T> signal(world, plan.samples, sharing);
  share_signal(world, signal, std::move(samples));

  std::optional<mpi::ParallelNpyWriter<T>> array;
  std::optional<Scalogram> scalogram;
  if (!flags.paths().array.empty()) {
    array.emplace(world, files != nullptr ? files->array() : nullptr, plan.bank.size(), record.columns(),
                  plan.bank.is_complex());
  }
  if (!flags.paths().picture.empty()) scalogram.emplace(record);

  mpi::DistributedTransform<T> transform(world, flags.engine(), plan);
  Progress progress("transform", transform.grid().size());
  std::vector<T> kept;
  transform.run(signal.values(), [&](std::int64_t mask, SampleRange range, std::span<const T> values) {
    if (world.is_root()) progress.update(transform.current_tile());
    if (scalogram) scalogram->add(mask, range, values);
    if (!array) return;
    if (record.hop == 1) return array->write(mask, range.begin, values);
    const std::int64_t column = keep_columns(values, range, record.hop, kept);
    array->write(mask, column, kept);
  });

  if (array) array->finish();
  if (scalogram) world.allreduce(scalogram->cells(), scalogram->cells(), mpi::Reduce::max);
  world.on_root([&] { files->commit(record, scalogram ? &*scalogram : nullptr); });
}

}  // namespace

void transform_on_ranks(const Communicator& world, CommandLine& line, const TransformFlags& flags,
                        const TransformReport& report) {
  require_same_arguments(world, line);
  world.agree([&] { line.parse(); });
  std::optional<TransformFiles> files;
  std::optional<TransformRequest> request;
  world.on_root([&] {
    flags.check();
    files.emplace(flags.paths());
    request = flags.load();
  });

  const TransformRecord record = share_record(world, flags, request ? &*request : nullptr);
  const mpi::Sharing sharing = flags.shares_signal() ? mpi::Sharing::node : mpi::Sharing::none;
  with_precision(record.plan.precision, [&]<Real T>(T) {
    write_transform<T>(world, flags, record, request ? std::move(request->signal) : std::vector<double>(),
                       files ? &*files : nullptr, sharing);
  });
  if (world.is_root()) report(record, *files);
}

}  // namespace wavebench
