#include "transform/run_transform.h"

#include <utility>

#include "core/frequency_scales.h"
#include "core/text.h"
#include "io/mask_file.h"
#include "mpi/placement.h"
#include "mpi/shared_array.h"
#include "transform/distributed_transform.h"
#include "transform/mask_warnings.h"
#include "transform/rank_steps.h"
#include "transform/transform_outputs.h"

namespace wavebench {
namespace {

// A single process has no work to share out, and in a large tile more masks share the work on the signal.
// This is still small beside any machine's memory.
constexpr std::int64_t single_process_tile_bytes = std::int64_t{64} << 20;

/// With the sample rate that counts. It takes the request's samples, if there are any.
SignalFile take_signal(TransformRequest& request) {
  SignalFile signal = request.samples ? SignalFile{std::move(*request.samples)}
                                      : read_signal(request.input, request.signal_options);
  if (request.sample_rate && signal.sample_rate && request.sample_rate != signal.sample_rate)
    signal.notes.push_back("--fs takes the place of the file's " + format_number(*signal.sample_rate) +
                           " Hz");
  if (request.sample_rate) signal.sample_rate = request.sample_rate;
  // Past that, an axis could overflow.
  if (signal.times && !is_hertz(signal.times->step)) signal.times.reset();
  return signal;
}

/// What a wavelet's rows will show that is not in the signal, or will leave out.
std::vector<std::string> notes_on_rows(const TransformRequest& request, const SignalFile& signal) {
  std::vector<std::string> notes;
  if (request.sample_rate && signal.times) {
    if (const auto note = rate_note(request.time_unit, *request.sample_rate, *signal.times))
      notes.push_back(*note);
  }
  if (!request.mask_file.empty()) return notes;
  const Wavelet& wavelet = request.spec.wavelet;
  for (const auto& note :
       {step_note(signal.samples, signal.length(), request.preparation), wavelet_mean_note(wavelet)}) {
    if (note) notes.push_back(*note);
  }
  if (signal.is_complex && wavelet.is_complex() && !request.preparation.conjugate) {
    notes.push_back(wavelet.name() + " shows a complex signal's " +
                    (has_negative_band(wavelet) ? "negative" : "positive") +
                    " frequencies: for the others, give --conjugate");
  }
  return notes;
}

/// Unset for ready masks.
std::optional<MaskSpec> spec_of(const TransformRequest& request, std::optional<double> sample_rate) {
  if (!request.mask_file.empty()) return std::nullopt;
  return at_frequencies(request.spec, request.frequencies, sample_rate, request.oversample);
}

/// Collective. Only rank 0 has the bank, the signal and its layout.
TransformRecord share_record(const mpi::Communicator& ranks, const EngineInfo& engine,
                             const TransformRequest& request, const MaskBank* bank, const SignalFile& signal,
                             const SampleLayout& layout) {
  const std::optional<double> sample_rate = ranks.broadcast(signal.sample_rate);
  std::string time_unit = unit_of_rate(request.time_unit, request.sample_rate.value_or(0), signal.times);
  ranks.broadcast(time_unit);
  const bool on_host = engine.uses_gpu && request.engine_options.device == Device::host;
  return {
      .plan = {mpi::broadcast_bank(ranks, bank), layout.samples, request.precision, request.engine_options},
      .spec = spec_of(request, sample_rate),
      .mask_file = request.mask_file,
      .sample_rate = sample_rate,
      .oversample = request.oversample,
      .reduction = request.reduction,
      .channels = ranks.broadcast(signal.channels),
      .chosen_frequencies = request.frequencies,
      .engine = engine.name + (on_host ? "/device:host" : ""),
      .input = request.input,
      .signal_options = request.signal_options,
      .notes = signal.notes,
      .arguments = request.arguments,
      .time_unit = time_unit,
      .times = signal.times,
      .has_complex_input = layout.stride == 2,
      .preparation = request.preparation,
      .picture = request.picture};
}

/// Collective. Only rank 0 has the samples and the files.
template <Real T>
void write_transform(const mpi::Communicator& ranks, const EngineInfo& engine,
                     const TransformRequest& request, const TransformObserver& observer,
                     const TransformRecord& record, PreparedSignal signal, TransformFiles* files) {
  std::vector<T> own;
  on_first_rank(ranks, [&] { own.assign(signal.samples.begin(), signal.samples.end()); });
  signal.samples = std::vector<double>();  // The tiles can use that memory.

  const SampleLayout& layout = signal.layout;
  Plan plan{layout.engine_bank(record.plan.bank), layout.samples * layout.stride, request.precision,
            request.engine_options};
  std::optional<mpi::SharedArray<T>> shared;
  if (ranks.size() > 1) {
    plan.options = place_engine(ranks, plan.options);
    shared.emplace(ranks, record.channels * (plan.samples + 2 * layout.padding),
                   request.private_signal ? mpi::Sharing::none : mpi::Sharing::node);
    shared->broadcast(std::exchange(own, {}));
  }

  TransformSink<T> sink(ranks, request.paths, files, record);
  mpi::Distribution how{.reduction = layout.engine_reduction(sink.wanted()),
                        .signals = record.channels,
                        .padding = layout.padding};
  if (!shared)
    how.grid = mpi::TileGrid::of_batch_bytes({plan, how.reduction, how.signals}, single_process_tile_bytes);
  mpi::DistributedTransform<T> tiles(ranks, engine, plan, how);
  on_first_rank(ranks, [&] { observer.progress(0, tiles.grid().size()); });
  tiles.run(shared ? shared->values() : std::span<const T>(own),
            [&](std::int64_t row, SampleRange range, std::span<const T> values) {
              sink.add(row, range, values);
              if (ranks.is_root()) observer.progress(tiles.current_tile() + 1, tiles.grid().size());
            });
  sink.commit();
}

}  // namespace

TransformResult run_transform(const EngineInfo& engine, TransformRequest request,
                              const TransformObserver& observer, const mpi::Communicator& ranks) {
  std::optional<TransformFiles> files;
  std::optional<MaskBank> bank;
  SignalFile signal;
  PreparedSignal prepared{};
  std::vector<std::string> row_notes;
  on_first_rank(ranks, [&] {
    check_request(engine, request);
    files.emplace(request.paths);
    if (!request.mask_file.empty()) bank = read_mask_file(request.mask_file);
    signal = take_signal(request);
    row_notes = notes_on_rows(request, signal);
    for (const std::string& note : signal.notes) observer.note(note);
    if (!bank) bank = make_bank(*spec_of(request, signal.sample_rate));
    const std::int64_t length = signal.length();
    prepared = prepare_signal({std::move(signal.samples), length, signal.is_complex}, request.preparation,
                              request.oversample, *bank, request.reduction, request.precision);
  });
  prepared.layout = ranks.broadcast(prepared.layout);
  TransformRecord record =
      share_record(ranks, engine, request, bank ? &*bank : nullptr, signal, prepared.layout);
  record.row_notes = std::move(row_notes);
  with_precision(request.precision, [&]<Real T>(T) {
    write_transform<T>(ranks, engine, request, observer, record, std::move(prepared),
                       files ? &*files : nullptr);
  });
  return {std::move(record), files ? files->record_path() : ""};
}

}  // namespace wavebench
