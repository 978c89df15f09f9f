#include "gpu/pipeline.h"

#include <omp.h>

#include <algorithm>
#include <string>

namespace wavebench::gpu {
namespace {

// Values that one thread copies at a time: less would not repay waking it.
constexpr std::int64_t copy_share = std::int64_t{1} << 17;

/// The values from one row to the next on the device. Rows that are long enough start on a cache line.
std::int64_t device_stride(std::int64_t row_values) {
  constexpr std::int64_t line = 32;
  return row_values < line * line ? row_values : round_up(row_values, line);
}

template <Real T>
std::int64_t fitting_chunk(const DeviceBank<T>& bank, std::int64_t samples, const PipelineOptions& options) {
  if (samples < 1 || options.chunk_samples < 1 || options.memory_budget < 0 || options.threads < 0 ||
      options.staging_bytes < std::int64_t{sizeof(T)}) {
    throw InputError("a pipeline needs samples, chunks and staging above zero, and nothing below zero");
  }
  const std::int64_t budget =
      options.memory_budget > 0 ? options.memory_budget : bank.runtime()->free_bytes() / 2;
  const auto bytes_for = [&](std::int64_t chunk) {
    const std::int64_t values =
        chunk + bank.max_length() - 1 + bank.size() * device_stride(chunk * bank.components());
    return (chunk < samples ? 2 : 1) * values * std::int64_t{sizeof(T)};
  };
  std::int64_t chunk = std::min(samples, options.chunk_samples);
  while (chunk > 1 && bytes_for(chunk) > budget) chunk = divide_up(chunk, 2);
  if (bytes_for(chunk) > budget) {
    throw Unavailable("this bank needs " + std::to_string(bytes_for(chunk)) +
                      " bytes of device memory for its chunks, and the budget is " + std::to_string(budget));
  }
  return chunk;
}

/// Rows on their way from the device's layout to the caller's.
template <Real T>
struct RowCopy {
  std::int64_t row_values;
  std::int64_t from_stride;
  T* to;
  std::int64_t to_stride;

  /// `from` holds values first..end-1 of the device's output.
  void operator()(const T* from, std::int64_t first, std::int64_t end) const {
    for (std::int64_t row = first / from_stride; row * from_stride < end; ++row) {
      const std::int64_t start = row * from_stride;
      const std::int64_t begin = std::max(first, start);
      const std::int64_t count = std::min(end, start + row_values) - begin;
      if (count > 0) std::copy_n(from + (begin - first), count, to + row * to_stride + (begin - start));
    }
  }
};

}  // namespace

std::vector<SettingInfo> pipeline_settings() {
  const PipelineOptions defaults;
  return {{.name = "chunk-samples",
           .description = "the most samples in a chunk",
           .default_value = defaults.chunk_samples,
           .least = 1,
           .sweep = {1 << 16, 1 << 18}},
          {.name = "staging-kib",
           .description = "KiB in each pinned buffer that the output passes through",
           .default_value = defaults.staging_bytes >> 10,
           .least = 1,
           .most = 1 << 20,
           .sweep = {512, 2048, 32768}}};
}

PipelineOptions pipeline_options(const Settings& settings) {
  return {.chunk_samples = settings.at("chunk-samples"), .staging_bytes = settings.at("staging-kib") << 10};
}

template <Real T>
Pipeline<T>::Pipeline(std::string_view engine, const DeviceBank<T>& bank, std::int64_t samples,
                      const PipelineOptions& options)
    : chunk_samples_(fitting_chunk(bank, samples, options)),
      threads_(options.threads > 0 ? options.threads : omp_get_max_threads()),
      chunks_in_flight_(chunk_samples_ < samples ? 2 : 1),
      filter_(plan_filter(engine, bank, chunk_samples_, options.settings)),
      upload_(bank.runtime()->make_stream()),
      compute_(bank.runtime()->make_stream()),
      download_(bank.runtime()->make_stream()) {
  const auto& runtime = bank.runtime();
  const std::int64_t window = chunk_samples_ + bank.max_length() - 1;
  const std::int64_t output = bank.size() * device_stride(chunk_samples_ * bank.components());
  for (Chunk& chunk : std::span(chunks_).first(chunks_in_flight_)) {
    chunk = {{runtime, window},
             {runtime, window},
             {runtime, output},
             runtime->make_event(),
             runtime->make_event()};
  }
  for (Staging& staging : staging_) {
    staging = {{runtime, std::min(output, options.staging_bytes / std::int64_t{sizeof(T)})},
               runtime->make_event()};
  }
}

template <Real T>
void Pipeline<T>::run(std::span<const T> signal, SampleRange range, std::span<T> output,
                      std::int64_t row_stride) {
  filter_->check_layout(std::ssize(signal), range, std::ssize(output), row_stride);
  const auto range_of = [&](std::int64_t chunk) {
    const std::int64_t begin = range.begin + chunk * chunk_samples_;
    return SampleRange{begin, std::min(begin + chunk_samples_, range.end)};
  };
  // finish() waits for all of a chunk's work, so its buffers are free when start() next takes them.
  const std::int64_t count = divide_up(range.size(), chunk_samples_);
  for (std::int64_t started = 0, done = 0; done < count; ++done) {
    for (; started < std::min(count, done + chunks_in_flight_); ++started) {
      start(chunks_[started % chunks_in_flight_], signal, range_of(started));
    }
    finish(chunks_[done % chunks_in_flight_], range_of(done).size(),
           output.data() + done * chunk_samples_ * filter_->components(), row_stride);
  }
}

template <Real T>
void Pipeline<T>::start(Chunk& chunk, std::span<const T> signal, SampleRange range) {
  const std::int64_t length = filter_->max_length();
  const std::int64_t first = std::max<std::int64_t>(range.begin - length / 2, 0);
  const std::int64_t count = std::min(range.end + (length - 1) / 2, std::ssize(signal)) - first;
  std::copy_n(signal.data() + first, count, chunk.pinned_signal.data());
  upload_->copy(chunk.signal.data(), chunk.pinned_signal.data(), count * std::int64_t{sizeof(T)},
                Copy::to_device);
  upload_->record(*chunk.uploaded);

  compute_->wait(*chunk.uploaded);
  filter_->enqueue({{chunk.signal.data(), count}, first}, range, chunk.output.span(),
                   device_stride(range.size() * filter_->components()), *compute_);
  compute_->record(*chunk.computed);
}

/// The device fills one staging buffer while the threads empty the other.
template <Real T>
void Pipeline<T>::finish(Chunk& chunk, std::int64_t samples, T* output, std::int64_t row_stride) {
  const std::int64_t row_values = samples * filter_->components();
  const RowCopy<T> copy_rows{row_values, device_stride(row_values), output, row_stride};
  const std::int64_t total = (filter_->masks() - 1) * copy_rows.from_stride + row_values;
  const std::int64_t piece = staging_.front().values.size();
  const auto fetch = [&](std::int64_t first) {
    Staging& staging = staging_[first / piece % 2];
    download_->copy(staging.values.data(), chunk.output.data() + first,
                    std::min(piece, total - first) * std::int64_t{sizeof(T)}, Copy::to_host);
    download_->record(*staging.filled);
  };

  download_->wait(*chunk.computed);
  fetch(0);
  for (std::int64_t first = 0; first < total; first += piece) {
    const std::int64_t end = std::min(first + piece, total);
    if (end < total) fetch(end);
    const Staging& staging = staging_[first / piece % 2];
    staging.filled->synchronize();
#pragma omp parallel for num_threads(threads_) if (end - first > copy_share)
    for (std::int64_t begin = first; begin < end; begin += copy_share) {
      copy_rows(staging.values.data() + (begin - first), begin, std::min(begin + copy_share, end));
    }
  }
}

template class Pipeline<float>;
template class Pipeline<double>;

}  // namespace wavebench::gpu
