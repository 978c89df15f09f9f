// What the ranks send in a transfer, and what each must then hold.
//
// Benchmarks such as OSU's resend one unchanged buffer, which stays in the receiver's cache. Rewriting it all
// would time the caches as well as MPI, and never changing it would let an old message pass for a new one. So
// each call rewrites one cache line in every 64, in rotation, and at least one line of every message.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/counter_random.h"

namespace wavebench {

/// Floats are positive whole numbers whose sum over the ranks is exact, in any order.
enum class Element { byte = 1, f32 = 4, f64 = 8 };

/// Buffers hold whole lines.
class Payload {
 public:
  static constexpr std::int64_t line_bytes = 64;
  /// In place of a rank: the sum over all ranks, and what a receive buffer holds before the call.
  static constexpr int sum = -1;
  static constexpr int blank = -2;

  /// A run of bytes in a buffer, and where they come from.
  struct Part {
    std::int64_t at = 0;
    std::int64_t bytes = 0;
    int source = blank;
    std::int64_t from = 0;  ///< The place in the source's send buffer.
  };

  /// With `adds`, the call adds doubles to the receive buffer, and does not replace it.
  Payload(Element element, int ranks, std::int64_t message_bytes, bool adds, std::uint32_t seed);

  /// Fills a send buffer, or blanks a receive buffer.
  void write(std::span<std::byte> buffer, int source) const;
  /// Throws WrongResult, with the first wrong byte, unless the buffer holds the part.
  void require(std::span<const std::byte> buffer, const Part& part) const;
  /// Whether this rank's whole send buffer is as it was written.
  bool is_intact(std::span<const std::byte> sent, int rank) const;
  /// Goes on to the next call. Returns false if a line that it rewrote in this rank's buffer had been
  /// modified.
  [[nodiscard]] bool advance(std::span<std::byte> sent, int rank);

 private:
  using Line = std::array<std::byte, line_bytes>;
  struct Difference {
    std::int64_t at = 0;
    std::byte held{};
    std::byte expected{};
  };

  Line line_of(int source, std::int64_t index, std::int64_t call) const;
  template <class Float>
  Line floats_of(int source, std::uint64_t key) const;
  std::optional<Difference> compare(std::span<const std::byte> buffer, const Part& part, bool is_added) const;

  Element element_;
  int ranks_;
  bool adds_;
  CounterRandom keys_;
  std::int64_t period_;  ///< Each line is rewritten once in so many calls: a power of two.
  std::int64_t call_ = 0;
  int float_bits_ = 0;  ///< Of each of the two terms of a float.
  std::array<std::uint64_t, 16> factors_{};
};

}  // namespace wavebench
