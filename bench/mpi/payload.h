// What the ranks' send buffers hold in a transfer, and the check of what they receive.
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
  /// In place of a rank: the sum over all ranks, and what a receive buffer holds at first.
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
  Payload(Element element, int ranks, bool adds, std::uint32_t seed);

  /// Fills a send buffer, or blanks a receive buffer.
  void write(std::span<std::byte> buffer, int source) const;
  /// Throws WrongResult, with the first wrong byte, unless the buffer holds the part.
  void require(std::span<const std::byte> buffer, const Part& part) const;
  /// Whether this rank's whole send buffer is as it was written.
  bool is_intact(std::span<const std::byte> sent, int rank) const;
  /// Changes all of the data. The send buffers must then be written again.
  void renew() { keys_ = CounterRandom(seed_, RandomStream::signal, ++version_); }

 private:
  using Line = std::array<std::byte, line_bytes>;
  struct Difference {
    std::int64_t at = 0;
    std::byte held{};
    std::byte expected{};
  };

  Line line_of(int source, std::int64_t index) const;
  template <class Float>
  Line floats_of(int source, std::uint64_t key) const;
  std::optional<Difference> compare(std::span<const std::byte> buffer, const Part& part, bool is_added) const;

  Element element_;
  int ranks_;
  bool adds_;
  std::uint32_t seed_;
  std::int64_t version_ = 0;
  CounterRandom keys_{seed_, RandomStream::signal, version_};
  int float_bits_ = 0;  ///< Of each of the two terms of a float.
  std::array<std::uint64_t, 16> factors_{};
};

}  // namespace wavebench
