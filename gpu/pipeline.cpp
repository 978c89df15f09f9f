#include "gpu/pipeline.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/parallel_rows.h"

namespace wavebench::gpu {
namespace {

// Values that one thread copies at a time: less would not repay waking it.
constexpr std::int64_t copy_share = std::int64_t{1} << 17;
// The values in a cache line of the device.
constexpr std::int64_t line_values = 32;
// A chunk is uploaded with a halo as long as the longest mask. Cutting for overlap keeps that to an eighth.
constexpr std::int64_t least_halos_per_chunk = 8;

/// The values from one row to the next on the device. Rows that are long enough start on a cache line.
std::int64_t device_stride(std::int64_t row_values) {
  return row_values < line_values * line_values ? row_values : round_up(row_values, line_values);
}

/// The samples of each chunk when a run is cut for overlap alone. Chunks then start on a cache line.
template <Real T>
std::int64_t overlapping_chunk(const DeviceBank<T>& bank, std::int64_t samples,
                               const PipelineOptions& options) {
  const std::int64_t sample_bytes = bank.size() * bank.components() * std::int64_t{sizeof(T)};
  const std::int64_t least =
      std::max(1 + (options.least_chunk_bytes - 1) / sample_bytes, least_halos_per_chunk * bank.max_length());
  const std::int64_t chunks = std::min(samples / least, options.overlap_chunks);
  return chunks < 2 ? samples : round_up(divide_up(samples, chunks), line_values);
}

template <Real T>
std::int64_t fitting_chunk(const DeviceBank<T>& bank, std::int64_t samples, const PipelineOptions& options) {
  if (samples < 1 || options.chunk_samples < 1 || options.memory_budget < 0 || options.threads < 0 ||
      options.staging_bytes < std::int64_t{sizeof(T)} || options.overlap_chunks < 1 ||
      options.least_chunk_bytes < 1) {
    throw InputError("a pipeline needs samples, chunks and staging above zero, and nothing below zero");
  }
  const std::int64_t budget =
      options.memory_budget > 0 ? options.memory_budget : bank.runtime()->free_bytes() / 2;
  const auto bytes_for = [&](std::int64_t chunk) {
    const std::int64_t values =
        chunk + bank.max_length() - 1 + bank.size() * device_stride(chunk * bank.components());
    return (chunk < samples ? 2 : 1) * values * std::int64_t{sizeof(T)};
  };
  std::int64_t chunk = std::min({samples, options.chunk_samples, overlapping_chunk(bank, samples, options)});
  while (chunk > 1 && bytes_for(chunk) > budget) chunk = divide_up(chunk, 2);
  if (bytes_for(chunk) > budget) {
    throw Unavailable("this bank needs " + std::to_string(bytes_for(chunk)) +
                      " bytes of device memory for its chunks, and the budget is " + std::to_string(budget));
  }
  return chunk;
}

}  // namespace

std::vector<SettingInfo> pipeline_settings() {
  const PipelineOptions defaults;
  return {
      {.name = "chunk-samples",
       .description = "the most samples in a chunk",
       .default_value = defaults.chunk_samples,
       .least = 1,
       .sweep = {1 << 15, 1 << 16}},
      {.name = "staging-kib",
       .description = "KiB in each pinned buffer that the output passes through",
       .default_value = defaults.staging_bytes >> 10,
       .least = 1,
       .most = 1 << 20,
       .sweep = {512, 2048, 32768}},
      {.name = "overlap-chunks",
       .description = "the chunks that a run is cut into, if they are large enough, to overlap its download",
       .default_value = defaults.overlap_chunks,
       .least = 1,
       .sweep = {1, 4, 16}},
      {.name = "least-chunk-kib",
       .description = "KiB of output in the smallest chunk that is cut off for that",
       .default_value = defaults.least_chunk_bytes >> 10,
       .least = 1,
       .most = 1 << 30,
       .sweep = {4096, 65536}}};
}

PipelineOptions pipeline_options(const Settings& settings) {
  return {.chunk_samples = settings.at("chunk-samples"),
          .staging_bytes = settings.at("staging-kib") << 10,
          .overlap_chunks = settings.at("overlap-chunks"),
          .least_chunk_bytes = settings.at("least-chunk-kib") << 10};
}

template <Real T>
Pipeline<T>::Pipeline(std::string_view engine, const DeviceBank<T>& bank, std::int64_t samples,
                      const PipelineOptions& options)
    : chunk_samples_(fitting_chunk(bank, samples, options)),
      threads_(threads_or_all(options.threads)),
      chunks_in_flight_(chunk_samples_ < samples ? 2 : 1),
      filter_(plan_filter(engine, bank, chunk_samples_, options.settings)),
      upload_(bank.runtime()->make_stream()),
      compute_(bank.runtime()->make_stream()),
      download_(bank.runtime()->make_stream()) {
  const auto& runtime = bank.runtime();
  const std::int64_t window = chunk_samples_ + bank.max_length() - 1;
  const std::int64_t output = bank.size() * device_stride(chunk_samples_ * bank.components());
  for (Chunk& chunk : std::span(chunks_).first(chunks_in_flight_)) {
    chunk = {{runtime, window},     {runtime, window},     {runtime, output},
             runtime->make_event(), runtime->make_event(), runtime->make_event()};
  }
  for (Staging& staging : staging_) {
    staging = {{runtime, std::min(output, options.staging_bytes / std::int64_t{sizeof(T)})},
               runtime->make_event()};
  }
}

template <Real T>
PipelineCounts Pipeline<T>::run(std::span<const T> signal, SampleRange range, std::span<T> output,
                                std::int64_t row_stride) {
  filter_->check_layout(std::ssize(signal), range, std::ssize(output), row_stride);
  if (range.size() == 0) return {};
  const std::int64_t masks = filter_->masks();
  const int components = filter_->components();
  const std::int64_t extent = (masks - 1) * row_stride + range.size() * components;
  const bool is_pinned = filter_->runtime()->is_pinned(output.data(), extent * std::int64_t{sizeof(T)});
  const auto range_of = [&](std::int64_t chunk) {
    const std::int64_t begin = range.begin + chunk * chunk_samples_;
    return SampleRange{begin, std::min(begin + chunk_samples_, range.end)};
  };

  PipelineCounts counts{.chunks = divide_up(range.size(), chunk_samples_)};
  try {
    for (std::int64_t started = 0, next = 0; next < counts.chunks; ++next) {
      for (; started < std::min(counts.chunks, next + chunks_in_flight_); ++started) {
        start(chunks_[started % chunks_in_flight_], signal, range_of(started));
      }
      const Chunk& chunk = chunks_[next % chunks_in_flight_];
      const std::int64_t length = range_of(next).size() * components;
      const Rows rows{masks, length, device_stride(length),
                      output.data() + next * chunk_samples_ * components, masks > 1 ? row_stride : length};
      download_->wait(*chunk.computed);
      if (is_pinned) {
        download_straight(chunk, rows);
      } else {
        counts.staged_bytes += download_staged(chunk, rows);
      }
      download_->record(*chunk.downloaded);
    }
    empty(staging_.back());
  } catch (...) {
    // Nothing may reach this output once the caller has it back.
    for (Staging& staging : staging_) staging.end = staging.first;
    download_->synchronize();
    throw;
  }
  download_->synchronize();
  return counts;
}

/// Each of the chunk's buffers is taken as soon as the chunk that had it before is done with that one.
template <Real T>
void Pipeline<T>::start(Chunk& chunk, std::span<const T> signal, SampleRange range) {
  const std::int64_t length = filter_->max_length();
  const std::int64_t first = std::max<std::int64_t>(range.begin - length / 2, 0);
  const std::int64_t count = std::min(range.end + (length - 1) / 2, std::ssize(signal)) - first;
  chunk.uploaded->synchronize();
  std::copy_n(signal.data() + first, count, chunk.pinned_signal.data());
  upload_->wait(*chunk.computed);
  upload_->copy(chunk.signal.data(), chunk.pinned_signal.data(), count * std::int64_t{sizeof(T)},
                Copy::to_device);
  upload_->record(*chunk.uploaded);

  compute_->wait(*chunk.uploaded);
  compute_->wait(*chunk.downloaded);
  filter_->enqueue({{chunk.signal.data(), count}, first}, range, chunk.output.span(),
                   device_stride(range.size() * filter_->components()), *compute_);
  compute_->record(*chunk.computed);
}

template <Real T>
void Pipeline<T>::download_straight(const Chunk& chunk, const Rows& rows) {
  constexpr std::int64_t bytes = sizeof(T);
  download_->copy_rows(rows.to, chunk.output.data(),
                       {rows.count, rows.length * bytes, rows.to_stride * bytes, rows.from_stride * bytes},
                       Copy::to_host);
}

/// The device fills one staging buffer while the threads empty the other, which may hold the end of the chunk
/// before. So the bus does not rest between chunks.
template <Real T>
std::int64_t Pipeline<T>::download_staged(const Chunk& chunk, const Rows& rows) {
  const std::int64_t total = (rows.count - 1) * rows.from_stride + rows.length;
  auto& [emptying, filling] = staging_;
  for (std::int64_t first = 0; first < total; first = filling.end) {
    std::swap(emptying, filling);
    filling.rows = rows;
    filling.first = first;
    filling.end = std::min(first + filling.values.size(), total);
    download_->copy(filling.values.data(), chunk.output.data() + first,
                    (filling.end - first) * std::int64_t{sizeof(T)}, Copy::to_host);
    download_->record(*filling.filled);
    empty(emptying);
  }
  return total * std::int64_t{sizeof(T)};
}

template <Real T>
void Pipeline<T>::empty(Staging& staging) {
  if (staging.first == staging.end) return;
  staging.filled->synchronize();
  const Rows& rows = staging.rows;
#pragma omp parallel for num_threads(threads_) if (staging.end - staging.first > copy_share)
  for (std::int64_t share = staging.first; share < staging.end; share += copy_share) {
    const std::int64_t end = std::min(share + copy_share, staging.end);
    for (std::int64_t row = share / rows.from_stride; row * rows.from_stride < end; ++row) {
      const std::int64_t start = row * rows.from_stride;
      const std::int64_t begin = std::max(share, start);
      const std::int64_t count = std::min(end, start + rows.length) - begin;
      if (count <= 0) continue;
      std::copy_n(staging.values.data() + (begin - staging.first), count,
                  rows.to + row * rows.to_stride + (begin - start));
    }
  }
  staging.end = staging.first;
}

template class Pipeline<float>;
template class Pipeline<double>;

}  // namespace wavebench::gpu
