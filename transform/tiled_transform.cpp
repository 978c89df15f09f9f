#include "transform/tiled_transform.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/buffer.h"
#include "core/error.h"

namespace wavebench {
namespace {

// A tile's halo is a mask long, and is worked on twice. Eight masks' width keeps that waste small.
constexpr std::int64_t least_width_in_masks = 8;
// Narrower tiles would spend their time in system calls, one for each row.
constexpr std::int64_t least_width = std::int64_t{1} << 14;

struct TileShape {
  std::int64_t masks;
  std::int64_t samples;
};

/// As many masks as can be, since they share the work on the signal.
TileShape tile_shape(const Plan& plan, std::int64_t capacity) {
  const std::int64_t wanted =
      std::max({capacity / plan.bank.size(), least_width, least_width_in_masks * plan.bank.max_length()});
  const std::int64_t samples = std::max<std::int64_t>(std::min({wanted, capacity, plan.samples}), 1);
  return {std::clamp<std::int64_t>(capacity / samples, 1, plan.bank.size()), samples};
}

}  // namespace

template <Real T>
void check_finite(std::span<const T> values, std::int64_t mask) {
  int faults = 0;  // No early exit, so that the loop is vectorised.
  for (const T value : values) faults |= !(std::abs(value) <= std::numeric_limits<T>::max());
  if (faults == 0) return;
  throw InputError("row " + std::to_string(mask) + " of the result overflows " +
                   std::string(to_string(precision_of<T>)) + ": scale the signal or the masks down" +
                   (precision_of<T> == Precision::f32 ? ", or use --precision f64" : ""));
}

template <Real T>
void transform_in_tiles(const EngineInfo& engine, const Plan& plan, std::span<const T> signal,
                        const RowSink<T>& sink, std::int64_t tile_bytes) {
  const int components = plan.bank.components();
  const TileShape shape = tile_shape(plan, tile_bytes / (std::int64_t{sizeof(T)} * components));
  const std::int64_t stride = shape.samples * components;
  Buffer<T> tile(shape.masks * stride);

  for (std::int64_t first = 0; first < plan.bank.size(); first += shape.masks) {
    Plan band = plan;
    if (shape.masks < plan.bank.size()) {
      band.bank = plan.bank.slice(first, std::min(shape.masks, plan.bank.size() - first));
    }
    const auto planned = engine.plan(band);
    for (std::int64_t begin = 0; begin < plan.samples; begin += shape.samples) {
      const SampleRange range{begin, std::min(begin + shape.samples, plan.samples)};
      planned->run(signal, range, tile.span(), stride);
      for (std::int64_t row = 0; row < band.bank.size(); ++row) {
        const std::span<const T> values(tile.data() + row * stride,
                                        static_cast<std::size_t>(range.size() * components));
        check_finite(values, first + row);
        sink(first + row, range, values);
      }
    }
  }
}

template void check_finite(std::span<const float>, std::int64_t);
template void check_finite(std::span<const double>, std::int64_t);
template void transform_in_tiles(const EngineInfo&, const Plan&, std::span<const float>,
                                 const RowSink<float>&, std::int64_t);
template void transform_in_tiles(const EngineInfo&, const Plan&, std::span<const double>,
                                 const RowSink<double>&, std::int64_t);

}  // namespace wavebench
