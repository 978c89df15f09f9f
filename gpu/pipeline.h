// Convolution of a signal in host memory, a chunk at a time, so that neither it nor the output has to fit on
// the device.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "gpu/device_filter.h"

namespace wavebench::gpu {

struct PipelineOptions {
  std::int64_t chunk_samples = std::int64_t{1} << 20;
  /// The device memory for chunks of the signal and the output, which shrink to fit. 0: half of what is free.
  std::int64_t memory_budget = 0;
  /// The size of each of the two pinned buffers that the output passes through. It is far above the size at
  /// which a copy reaches the bus's full rate, and small enough to still be in cache when it is copied on.
  std::int64_t staging_bytes = std::int64_t{8} << 20;
  int threads = 0;      ///< That copy out of those buffers. 0: all that OpenMP offers.
  Settings settings{};  ///< The engine's own, as for plan_filter.
  /// A run is cut into at least this many chunks, so that only the first one's kernels run while nothing is
  /// downloaded. It gets fewer if they would be short beside the longest mask, or under `least_chunk_bytes`.
  std::int64_t overlap_chunks = 8;
  /// The output of the smallest chunk that is worth cutting off: millions of values, which fill a large GPU.
  std::int64_t least_chunk_bytes = std::int64_t{16} << 20;
};

/// What one run did.
struct PipelineCounts {
  std::int64_t chunks = 0;
  std::int64_t staged_bytes = 0;  ///< That passed through the staging buffers: none for a pinned output.
};

/// The options that every device engine offers as settings. They matter only to runs from host memory.
std::vector<SettingInfo> pipeline_settings();
/// `settings` has a value for each of pipeline_settings().
PipelineOptions pipeline_options(const Settings& settings);

/// While one chunk's output comes back, the next is uploaded and computed, each on a stream of its own.
template <Real T>
class Pipeline {
 public:
  /// Plans that engine and allocates all that runs will need. Throws Unavailable if the budget is too small
  /// for a chunk of one sample, and InputError for impossible options.
  Pipeline(std::string_view engine, const DeviceBank<T>& bank, std::int64_t samples,
           const PipelineOptions& options = {});

  /// As Engine::run, for a signal of any length. The device copies straight into an output that is pinned.
  PipelineCounts run(std::span<const T> signal, SampleRange range, std::span<T> output,
                     std::int64_t row_stride);

  std::int64_t chunk_samples() const { return chunk_samples_; }

 private:
  struct Chunk {
    PinnedBuffer<T> pinned_signal;
    DeviceBuffer<T> signal;
    DeviceBuffer<T> output;
    std::unique_ptr<Event> uploaded;
    std::unique_ptr<Event> computed;
    std::unique_ptr<Event> downloaded;
  };

  /// A chunk's rows, on their way from the device's layout to the caller's. Sizes are in values.
  struct Rows {
    std::int64_t count = 0;
    std::int64_t length = 0;
    std::int64_t from_stride = 0;
    T* to = nullptr;
    std::int64_t to_stride = 0;
  };

  /// Holds values first..end-1 of a chunk's output on the device, from when it is filled until it is emptied.
  struct Staging {
    PinnedBuffer<T> values;
    std::unique_ptr<Event> filled;
    Rows rows{};
    std::int64_t first = 0;
    std::int64_t end = 0;
  };

  void start(Chunk& chunk, std::span<const T> signal, SampleRange range);
  /// Queues the copies to a pinned output.
  void download_straight(const Chunk& chunk, const Rows& rows);
  /// Leaves the last piece on its way, and returns the bytes of them all.
  std::int64_t download_staged(const Chunk& chunk, const Rows& rows);
  void empty(Staging& staging);

  std::int64_t chunk_samples_;
  int threads_;
  /// 1 where a chunk covers the planned signal, and so nothing could overlap.
  std::int64_t chunks_in_flight_;
  std::unique_ptr<DeviceFilter<T>> filter_;
  std::unique_ptr<Stream> upload_;
  std::unique_ptr<Stream> compute_;
  std::unique_ptr<Stream> download_;
  std::array<Chunk, 2> chunks_;
  std::array<Staging, 2> staging_;
};

}  // namespace wavebench::gpu
