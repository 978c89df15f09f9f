// The vector kernels of one target, behind plain function pointers, so that an engine can pick its target.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/reduction.h"
#include "cpu/fft_tables.h"

namespace wavebench::cpu {

inline constexpr std::int64_t cache_line_bytes = 64;
/// The FIR kernel makes outputs in multiples of this many samples.
inline constexpr std::int64_t fir_granule = 128;
inline constexpr std::int64_t interpolation_granule = 64;

/// A sequence that has data[0], data[1], ... at positions begin..end-1, and zeros elsewhere.
template <Real T>
struct Window {
  const T* data = nullptr;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Where the points of a block after its overlap go.
template <Real T>
struct BlockOutput {
  /// Complex: (re, im) pairs. Real: all the real parts, then all the imaginary parts.
  T* values;
  std::int64_t overlap;
  bool is_complex;
  /// Bypass the caches. `values` must start a cache line.
  bool streaming;
  /// Magnitudes and powers of complex points take one value each.
  OutputKind kind;
};

/// A *share* is one of as many equal ranges of frequencies as a vector has lanes.
enum class ProductKind {
  dense,
  narrow,  ///< The mask is zero in all but one or two shares, and holds only their cells.
  folded   ///< A sum over slabs, as in spectrum_folder.h. Such a block cannot be held.
};
inline constexpr int most_narrow_shares = 2;
/// The transforms over which the next mask's spectrum is fetched.
inline constexpr int fetch_steps = 4;

/// The product of two spectra, which an inverse transform takes.
template <Real T>
struct Product {
  ProductKind kind = ProductKind::dense;
  const T* signal = nullptr;
  const T* mask = nullptr;
  /// Of the leaves. For a narrow mask, those of its first share.
  const T* twiddles = nullptr;
  /// The shares or slabs that the mask has, and the place of each among the signal's.
  std::int64_t parts = 0;
  const std::int64_t* places = nullptr;
  /// Narrow: the cell that turns the first share's twiddles into the second's.
  const T* second_turn = nullptr;
  /// Dense: one of the `fetch_steps` pieces of a spectrum that is needed soon, for the leaves to prefetch.
  const T* upcoming = nullptr;
  std::int64_t signal_slabs = 0;  ///< Folded.
};

template <Real T>
struct Kernels {
  int lanes;
  /// The spectrum of scale * (re + i im), in the order that `inverse` expects.
  void (*forward)(const FftTables<T>& tables, Window<T> re, Window<T> im, T scale, T* work, T* spectrum);
  /// The inverse transform, not normalised, of a product.
  void (*inverse)(const FftTables<T>& tables, const Product<T>& from, T* work, BlockOutput<T> output);
  /// The same, but the block stays in `work`. The one that was there streams to `earlier`, unless that has no
  /// values.
  void (*inverse_and_hold)(const FftTables<T>& tables, const Product<T>& from, T* work,
                           BlockOutput<T> earlier);
  /// Streams out the block that `inverse_and_hold` left.
  void (*stream_held)(const FftTables<T>& tables, const T* work, BlockOutput<T> output);
  /// output[n] = sum of taps[k] * input[n + k], for `samples` rounded up to fir_granule. `output` is aligned.
  void (*fir)(const T* input, const T* taps, std::int64_t tap_count, bool is_complex, std::int64_t samples,
              OutputKind kind, T* output);
  /// The same for n = 0, hop, 2 hop and so on. Each component's taps are apart, and fill whole vectors.
  void (*dots)(const T* input, std::int64_t hop, std::int64_t columns, const T* taps, std::int64_t tap_count,
               int components, T* output);
  /// Makes `columns`, rounded up to interpolation_granule, from low-rate samples. Their imaginary parts, if
  /// any, come `plane` values later. The output has no overlap, and starts a cache line.
  void (*interpolate)(const T* low, std::int64_t plane, const T* weights, std::int64_t columns,
                      BlockOutput<T> output);
  /// Adds |scale z|^2 of cell i to vector i % period of `totals`. The period is a power of two.
  void (*add_powers)(const T* cells, std::int64_t count, std::int64_t period, T scale, T* totals);
  /// A copy at any alignment that bypasses the caches.
  void (*stream_copy)(const T* from, std::int64_t count, T* to);
};

/// The vector targets that are compiled in and that this processor can run, best first.
std::vector<std::string> vector_targets();

/// The kernels of a target, or of the best one for an empty name.
template <Real T>
const Kernels<T>& kernels_for(const std::string& target);

/// Orders this thread's streaming stores before its later stores.
void finish_streaming();

}  // namespace wavebench::cpu
