// The memory of a case, and the model's picture of what it should hold.
#pragma once

#include <memory>
#include <optional>

#include "mpi/sweep/elements.h"
#include "mpi/sweep/layouts.h"

namespace wavebench::mpi::sweep {

/// A message's elements repeat after a prime number of them, which differs between cases. So the model costs
/// little at any size, and a reproducer can list its data.
using Values = std::vector<Value>;

/// The first thing that a case found wrong on one rank.
struct Mismatch {
  std::string what{};  ///< Such as "element 3 of recv".
  std::string actual{};
  std::string expected{};
  std::string_view known_bug{};
  std::string_view follows{};  ///< A known bug that spoils earlier elements, and that `expected` allows for.
  std::int64_t slot = 0;       ///< The number in `what`, if that is an element.
};

struct Region;

/// Slots for elements, with guard slots before and after them.
class Buffer {
 public:
  /// A buffer that is not live has no memory.
  Buffer(std::string name, const Element& element, std::int64_t slots, int shift, std::byte junk,
         bool is_live);

  const std::string& name() const { return name_; }
  std::int64_t slots() const { return slots_; }
  std::int64_t bytes() const { return slots_ * element_.size; }
  Address address(std::int64_t slot = 0) const;

  void write(const Region& region, const Values& values) { put(actual_, region, values); }
  void expect(const Region& region, const Values& values) { put(expected_, region, values); }
  void accept();
  std::optional<Mismatch> compare(Op op) const;

 private:
  void put(std::byte* memory, const Region& region, const Values& values) const;

  std::string name_;
  const Element& element_;
  std::int64_t slots_;
  std::byte junk_;
  std::size_t size_;  ///< With the guards.
  std::unique_ptr<std::byte[]> memory_;
  std::byte* actual_ = nullptr;  // Both start at the first guard.
  std::byte* expected_ = nullptr;
};

/// The elements of a buffer that one message covers.
struct Region {
  Buffer* buffer = nullptr;
  const Layout* layout = nullptr;
  std::int64_t first = 0;  ///< A slot.
  std::int64_t elements = 0;
  int spread = 1;  ///< The extents from one item to the next.

  Address address() const { return buffer->address(first); }
  /// Of the layout's datatype.
  int count() const { return static_cast<int>(elements / layout->elements()); }
  std::int64_t slots() const { return std::int64_t{count()} * layout->extent * spread; }
};

}  // namespace wavebench::mpi::sweep
