#include "mpi/sweep/buffers.h"

#include <algorithm>
#include <cstring>

namespace wavebench::mpi::sweep {
namespace {

constexpr std::size_t cache_line = 64;

}  // namespace

Buffer::Buffer(std::string name, const Element& element, std::int64_t slots, int shift, std::byte junk,
               bool is_live)
    : name_(std::move(name)),
      element_(element),
      slots_(slots),
      junk_(junk),
      size_(static_cast<std::size_t>((slots + guard_slots + guard_slots) * element.size)) {
  if (!is_live) return;
  const auto guard = static_cast<std::size_t>(element.size) * guard_slots;
  memory_ = std::make_unique_for_overwrite<std::byte[]>(2 * (size_ + cache_line));
  expected_ = memory_.get();
  const std::uintptr_t first_slot = reinterpret_cast<std::uintptr_t>(expected_) + size_ + guard;
  actual_ = expected_ + size_ + (cache_line - first_slot % cache_line) + shift;
  std::fill_n(expected_, size_, junk);
  std::fill_n(actual_, size_, junk);
}

Address Buffer::address(std::int64_t slot) const {
  const std::int64_t offset = slot * element_.size;
  return {actual_ == nullptr ? nullptr : actual_ + std::int64_t{guard_slots} * element_.size + offset,
          offset == 0 ? name_ : name_ + (offset < 0 ? " - " : " + ") + std::to_string(std::abs(offset))};
}

// After as many items as there are values, the bytes repeat. Gaps must be left alone, so only a layout
// without them is copied in large pieces.
void Buffer::put(std::byte* memory, const Region& region, const Values& values) const {
  const auto size = static_cast<std::size_t>(element_.size);
  std::vector<std::byte> period(values.size() * size, junk_);
  for (std::size_t i = 0; i < values.size(); ++i) element_.store(values[i], &period[i * size]);
  std::byte* start = memory + (guard_slots + region.first) * element_.size;

  if (region.layout == &plain_layout() && region.spread == 1) {
    const std::size_t bytes = static_cast<std::size_t>(region.elements) * size;
    std::size_t done = std::min(bytes, period.size());
    std::memcpy(start, period.data(), done);
    for (; done < bytes; done *= 2) std::memcpy(start + done, start, std::min(done, bytes - done));
    return;
  }
  std::size_t next = 0;
  for (int item = 0; item < region.count(); ++item) {
    for (const std::int64_t slot : region.layout->slots) {
      std::memcpy(start + slot * element_.size, &period[next], size);
      next = next + size == period.size() ? 0 : next + size;
    }
    start += std::int64_t{region.layout->extent} * region.spread * element_.size;
  }
}

void Buffer::accept() { std::memcpy(expected_, actual_, size_); }

// Bytes may differ where values do not: in padding, in the sign of a zero, and between true values.
std::optional<Mismatch> Buffer::compare(Op op) const {
  if (std::memcmp(actual_, expected_, size_) == 0) return std::nullopt;
  const auto size = static_cast<std::size_t>(element_.size);
  const auto is_junk = [&](const std::byte* slot) {
    return std::all_of(slot, slot + size, [&](std::byte byte) { return byte == junk_; });
  };
  for (std::size_t offset = 0; offset < size_; offset += size) {
    const std::byte* actual = actual_ + offset;
    const std::byte* expected = expected_ + offset;
    if (std::memcmp(actual, expected, size) == 0) continue;
    if (element_.same(op, element_.load(actual), element_.load(expected))) continue;
    const std::int64_t slot = static_cast<std::int64_t>(offset / size) - guard_slots;
    return Mismatch{.what = "element " + std::to_string(slot) + " of " + name_,
                    .actual = is_junk(actual) ? "unwritten" : element_.text(element_.load(actual)),
                    .expected = is_junk(expected) ? "unwritten" : element_.text(element_.load(expected)),
                    .slot = slot};
  }
  return std::nullopt;
}

}  // namespace wavebench::mpi::sweep
