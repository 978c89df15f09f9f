#include "bench/mpi/payload.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <string>

#include "bench/harness/case.h"

namespace wavebench {
namespace {

// What MPI_Accumulate adds to. It is not 0, so that replacing differs from adding.
constexpr double first_addend = 1;

// The lines repeat, so that a long message can be compared with itself at the speed of memory. A slower check
// lets the caches cool before the next call. The number is prime, and above that of the calls per payload.
constexpr std::int64_t period_lines = 67;
constexpr std::int64_t period_bytes = period_lines * Payload::line_bytes;

}  // namespace

Payload::Payload(Element element, int ranks, bool adds, std::uint32_t seed)
    : element_(element), ranks_(ranks), adds_(adds), seed_(seed) {
  const int digits =
      element == Element::f32 ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
  float_bits_ = std::max(1, digits - 1 - static_cast<int>(std::bit_width(static_cast<unsigned>(ranks))));
  const CounterRandom random(seed, RandomStream::taps);
  for (std::size_t place = 0; place < factors_.size(); ++place)
    factors_[place] = random.bits(static_cast<std::int64_t>(place)) | 1;
}

/// A rank's value is a random term that all ranks share, plus one of its own. So a sum costs no more to check
/// on many ranks than on two.
template <class Float>
Payload::Line Payload::floats_of(int source, std::uint64_t key) const {
  const std::int64_t range = std::int64_t{1} << float_bits_;
  const auto sum_to = [](std::int64_t last) { return last * (last + 1) / 2; };
  const std::int64_t whole_ranges = std::int64_t{ranks_} >> float_bits_;
  const std::int64_t own =
      source != sum ? 1 + (source & (range - 1))
                    : (whole_ranges > 0 ? whole_ranges * sum_to(range) : 0) + sum_to(ranks_ & (range - 1));
  const std::int64_t copies = source == sum ? ranks_ : 1;
  std::array<Float, line_bytes / sizeof(Float)> values;
  for (std::size_t place = 0; place < values.size(); ++place)
    values[place] = static_cast<Float>(
        static_cast<std::int64_t>(key * factors_[place] >> (64 - float_bits_)) * copies + own);
  return std::bit_cast<Line>(values);
}

Payload::Line Payload::line_of(int source, std::int64_t index) const {
  std::array<std::uint64_t, line_bytes / 8> words;
  if (source == blank) {
    words.fill(adds_ ? std::bit_cast<std::uint64_t>(first_addend) : ~std::uint64_t{0});  // A NaN, as a float.
    return std::bit_cast<Line>(words);
  }
  const std::uint64_t key = keys_.bits(index % period_lines);
  if (element_ == Element::f32) return floats_of<float>(source, key);
  if (element_ == Element::f64) return floats_of<double>(source, key);
  const std::uint64_t own_key = key + static_cast<std::uint64_t>(source) * factors_.back();
  for (std::size_t place = 0; place < words.size(); ++place)
    words[place] = std::rotl(own_key * factors_[place], 32);
  return std::bit_cast<Line>(words);
}

void Payload::write(std::span<std::byte> buffer, int source) const {
  for (std::int64_t at = 0; at < std::ssize(buffer); at += line_bytes) {
    if (at < period_bytes) {
      std::memcpy(buffer.data() + at, line_of(source, at / line_bytes).data(), line_bytes);
    } else {
      std::memcpy(buffer.data() + at, buffer.data() + at - period_bytes, line_bytes);
    }
  }
}

std::optional<Payload::Difference> Payload::compare(std::span<const std::byte> buffer, const Part& part,
                                                    bool is_added) const {
  const auto difference = [&](const std::byte* held, const std::byte* right,
                              std::int64_t length) -> std::optional<Difference> {
    if (std::memcmp(held, right, static_cast<std::size_t>(length)) == 0) return std::nullopt;
    const auto [wrong, expected] = std::mismatch(held, held + length, right);
    return Difference{wrong - buffer.data(), *wrong, *expected};
  };
  const std::byte* start = buffer.data() + part.at;
  for (std::int64_t done = 0; done < part.bytes;) {
    if (done >= period_bytes) return difference(start + done, start + done - period_bytes, part.bytes - done);
    const std::int64_t skipped = (part.from + done) % line_bytes;
    const std::int64_t length = std::min(line_bytes - skipped, part.bytes - done);
    Line line = line_of(part.source, (part.from + done) / line_bytes);
    if (is_added) {
      auto values = std::bit_cast<std::array<double, line_bytes / 8>>(line);
      for (double& value : values) value += first_addend;
      line = std::bit_cast<Line>(values);
    }
    if (const auto found = difference(start + done, line.data() + skipped, length)) return found;
    done += length;
  }
  return std::nullopt;
}

void Payload::require(std::span<const std::byte> buffer, const Part& part) const {
  const std::optional<Difference> found = compare(buffer, part, adds_ && part.source != blank);
  if (!found) return;
  const std::string place = part.source == blank ? ", past the end of the data,"
                            : part.source == sum ? ", in the sum,"
                                                 : ", from rank " + std::to_string(part.source) + ",";
  throw WrongResult("wrong data: byte " + std::to_string(found->at) + " of the receive buffer" + place +
                    " is " + std::to_string(std::to_integer<int>(found->held)) + " instead of " +
                    std::to_string(std::to_integer<int>(found->expected)));
}

bool Payload::is_intact(std::span<const std::byte> sent, int rank) const {
  return !compare(sent, {.bytes = std::ssize(sent), .source = rank}, false);
}

}  // namespace wavebench
