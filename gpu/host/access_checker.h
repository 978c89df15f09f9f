// Checks one launch's reads and writes: that each lies within an allocation or a variable, and that a barrier
// separates it from other threads' accesses to the same word.
#pragma once

#include <array>
#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "gpu/host/host_memory.h"
#include "gpu/host/module.h"

namespace wavebench::gpu::host {

/// "5" for a thread or block of a one-dimensional shape, and otherwise "(5, 1, 0)".
std::string place_name(std::uint64_t number, const Extent& shape);
Extent place_of(std::uint64_t number, const Extent& shape);

/// Every word remembers its last writer, so a read or write after another thread's write is seen. The
/// opposite order is seen in shared memory, which also remembers a reader, or when threads run in reverse.
class AccessChecker {
 public:
  struct Access {
    std::uintptr_t address;
    std::size_t bytes;
    const void* site;  ///< Where the call that reported it returns to.
  };

  /// `own` is what only this launch knows: the dynamic shared memory, and then the static, the arguments, and
  /// parts of allocations that stand in for the whole.
  AccessChecker(HostMemory& memory, const Launch& launch, std::vector<Region> own);

  void start_block(std::uint64_t block);
  void pass_block_barrier() { since_barrier_ = since_warp_barrier_ = tick(); }
  /// A warp has the checker to itself from here to the block's next barrier.
  void start_warp() { since_warp_barrier_ = since_barrier_; }
  void pass_warp_barrier() { since_warp_barrier_ = tick(); }
  void fence_block() { blocks_.back().has_fenced = true; }
  void set_atomic(bool is_atomic) { own_stamp_ = (own_stamp_ & ~atomic_bit) | (is_atomic ? atomic_bit : 0); }

  void resume_thread(unsigned thread, const void* stack, std::size_t stack_bytes) {
    own_stamp_ = memory_.clock << clock_shift | thread;
    stack_ = reinterpret_cast<std::uintptr_t>(stack);
    stack_bytes_ = stack_bytes;
  }

  /// These return whether all is well. If not, fault() says what the running thread did.
  bool suspend_thread() { return doubtful_writes_.empty() || settle_doubtful_writes(); }
  bool write(const Access& access);
  bool read(const Access& access);

  /// A quick test that lets most reads skip read(): of shared memory that has passed it since the last
  /// barrier and write, and of global memory that no kernel writes.
  [[gnu::always_inline]] bool is_plainly_sound(const Access& read) {
    const Region& region = *recent(read);
    if (!region.holds(read.address, read.bytes)) return false;
    const Stamp* readers = region.readers.data();
    if (readers == nullptr && region.writers.data() != nullptr) return false;
    const std::size_t first = (read.address - region.begin) / Stamps::word_bytes;
    for (std::size_t word = first; word < first + read.bytes / Stamps::word_bytes; ++word) {
      if (readers != nullptr ? readers[word] < since_barrier_ : value_of(region, word) == poison_word)
        return false;
    }
    return true;
  }

  const std::string& fault() const { return fault_; }
  /// Notes that the running thread met a value that is not defined. Sound kernels do so too, and then discard
  /// it.
  void note_undefined(const std::string& what);
  /// The first such note, with its block and thread.
  const std::string& undefined() const { return undefined_; }

 private:
  // A stamp is the clock, which ticks at each block's start and at each barrier, then these.
  static constexpr Stamp atomic_bit = max_block_threads;
  static constexpr Stamp thread_bits = atomic_bit - 1;
  static constexpr int clock_shift = 11;
  static constexpr std::uint32_t poison_word = 0x01010101U * poison_byte;

  struct Block {
    Stamp start;
    std::uint64_t number;
    bool has_fenced = false;
  };

  /// A write that races with another thread of the block unless it leaves the word as it was.
  struct DoubtfulWrite {
    Access access;
    const Region* region;
    std::size_t word;
    std::uint32_t old_value;
    Stamp other;
    const char* others_verb;
  };

  // Only whole words are followed, so that threads may write neighbouring bytes.
  static std::size_t first_word(std::size_t offset) { return end_word(offset + Stamps::word_bytes - 1); }
  static std::size_t end_word(std::size_t offset) { return offset / Stamps::word_bytes; }
  static std::uint32_t value_of(const Region& region, std::size_t word) {
    std::uint32_t value = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): regions are compared as numbers.
    std::memcpy(&value, reinterpret_cast<const void*>(region.begin + word * Stamps::word_bytes),
                sizeof value);
    return value;
  }

  Stamp tick() { return ++memory_.clock << clock_shift; }
  /// The region that the same instruction used last, unless another shares its slot.
  Region*& recent(const Access& access) {
    return recent_[reinterpret_cast<std::uintptr_t>(access.site) / 4 % recent_.size()];
  }
  Region* look_up(const Access& access, const char* verb);
  Region* nearest(std::uintptr_t address);
  Region* locate(const Access& access, const char* verb);
  bool settle_doubtful_writes();
  void note_unsettled(const Access& access, const Region& region, Stamp other);

  /// The earlier block of this launch that made that access and no fence, or null.
  const Block* racing_block(Stamp other) const;
  /// Whether another thread of this block made that access, with no barrier since.
  bool is_racing_thread(Stamp other) const;
  bool fail_race(const Access& access, const Region& region, const char* verb, Stamp other,
                 const char* others_verb);

  HostMemory& memory_;
  const Launch& launch_;
  std::deque<Region> own_;
  std::vector<Region*> used_shared_;
  Region nowhere_;
  std::array<Region*, 512> recent_{};
  std::vector<Block> blocks_;
  std::vector<DoubtfulWrite> doubtful_writes_;
  Stamp since_launch_;
  Stamp since_barrier_ = 0;
  Stamp since_warp_barrier_ = 0;
  Stamp own_stamp_ = 0;
  std::uintptr_t stack_ = 0;
  std::size_t stack_bytes_ = 0;
  std::string fault_;
  std::string undefined_;
};

}  // namespace wavebench::gpu::host
