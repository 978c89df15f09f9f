#include "gpu/host/access_checker.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "gpu/host/module_map.h"

namespace wavebench::gpu::host {
namespace {

using std::to_string;

void poison(const Region& region) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): regions are compared as numbers.
  std::memset(reinterpret_cast<void*>(region.begin), poison_byte, region.bytes);
}

/// An access's place in a region, which is taken to be an array of elements of the access's size.
std::int64_t element_of(const AccessChecker::Access& access, const Region& region) {
  const auto offset = static_cast<std::int64_t>(access.address - region.begin);
  const auto bytes = static_cast<std::int64_t>(access.bytes);
  return offset < 0 ? -divide_up(-offset, bytes) : offset / bytes;
}

std::string place_in(const AccessChecker::Access& access, const Region& region) {
  return "element " + to_string(element_of(access, region)) + " of " + region.name +
         at_source_line(access.site);
}

}  // namespace

Extent place_of(std::uint64_t number, const Extent& shape) {
  return {static_cast<unsigned>(number % shape[0]), static_cast<unsigned>(number / shape[0] % shape[1]),
          static_cast<unsigned>(number / shape[0] / shape[1])};
}

std::string place_name(std::uint64_t number, const Extent& shape) {
  if (shape[1] == 1 && shape[2] == 1) return to_string(number);
  const auto [x, y, z] = place_of(number, shape);
  return "(" + to_string(x) + ", " + to_string(y) + ", " + to_string(z) + ")";
}

AccessChecker::AccessChecker(HostMemory& memory, const Launch& launch, std::vector<Region> own)
    : memory_(memory),
      launch_(launch),
      own_(std::move_iterator(own.begin()), std::move_iterator(own.end())),
      since_launch_(tick()) {
  recent_.fill(&nowhere_);
  // The built-in kernels check their own use of dynamic shared memory, so it is never looked up.
  used_shared_.push_back(&own_.front());
}

void AccessChecker::start_block(std::uint64_t block) {
  pass_block_barrier();
  blocks_.push_back({since_barrier_, block});
  for (const Region* region : used_shared_) poison(*region);
}

Region* AccessChecker::nearest(std::uintptr_t address) {
  Region* nearest = memory_.near(address);
  const auto is_part = [&](const Region& region) { return nearest->holds(region.begin, region.bytes); };
  if (nearest != nullptr && std::ranges::any_of(own_, is_part)) nearest = nullptr;
  for (Region& region : own_) {
    const std::size_t reach = region.kind == Region::Kind::read_only ? 1 : HostMemory::margin;
    const std::size_t distance = region.distance_to(address);
    if (distance < reach && (nearest == nullptr || distance < nearest->distance_to(address)))
      nearest = &region;
  }
  return nearest;
}

Region* AccessChecker::look_up(const Access& access, const char* verb) {
  Region* region = nearest(access.address);
  if (region == nullptr || !region->holds(access.address, access.bytes)) {
    if (Region constants = constants_around(access.address); constants.holds(access.address, access.bytes)) {
      return recent(access) = &own_.emplace_back(std::move(constants));
    }
    if (region == nullptr || region->kind == Region::Kind::read_only) {
      fault_ = verb + (" an address outside device memory" + at_source_line(access.site)) +
               ": a wild index, freed memory, or the host's, which malloc and new give too";
    } else {
      fault_ = "overran " + region->name + at_source_line(access.site) + ": it " + verb + " element " +
               to_string(element_of(access, *region)) + " of " + to_string(region->bytes / access.bytes);
    }
    return nullptr;
  }
  region->is_used_by_device = true;
  if (region->kind == Region::Kind::variable && region->is_used_by_host) {
    fault_ =
        verb + (" " + place_in(access, *region)) +
        ", which host code uses too: copy to a __device__ or __constant__ variable with cudaMemcpyToSymbol";
    return nullptr;
  }
  if (region->kind == Region::Kind::shared && region->readers.data() == nullptr) {
    region->readers = Stamps(region->bytes);
    if (region != used_shared_.front()) poison(*used_shared_.emplace_back(region));
  }
  return recent(access) = region;
}

const AccessChecker::Block* AccessChecker::racing_block(Stamp other) const {
  if (other < since_launch_ || other >= blocks_.back().start) return nullptr;
  const Block& block = *std::prev(std::ranges::upper_bound(blocks_, other, {}, &Block::start));
  return block.has_fenced ? nullptr : &block;
}

bool AccessChecker::is_racing_thread(Stamp other) const {
  const Stamp thread = other & thread_bits;
  const Stamp self = own_stamp_ & thread_bits;
  const bool in_own_warp = thread / warp_threads == self / warp_threads;
  return thread != self && other >= (in_own_warp ? since_warp_barrier_ : since_barrier_);
}

Region* AccessChecker::locate(const Access& access, const char* verb) {
  return recent(access)->holds(access.address, access.bytes) ? recent(access) : look_up(access, verb);
}

bool AccessChecker::read(const Access& access) {
  if (access.address - stack_ < stack_bytes_) return true;
  const Region* region = locate(access, "read");
  if (region == nullptr) return false;
  Stamp* readers = region->readers.data();
  const std::size_t offset = access.address - region->begin;
  for (std::size_t word = first_word(offset); word < end_word(offset + access.bytes); ++word) {
    const Stamp writer = region->writers.data() == nullptr ? 0 : region->writers.data()[word];
    // A loop round atomicCAS starts with a plain read, so reads never race with atomics.
    if ((writer & atomic_bit) == 0 &&
        (is_racing_thread(writer) || (readers == nullptr && racing_block(writer) != nullptr)))
      return fail_race(access, *region, "read", writer, "wrote");
    if (readers != nullptr && (own_stamp_ & atomic_bit) == 0) {
      if (is_racing_thread(writer)) note_unsettled(access, *region, writer);
      if (readers[word] < since_barrier_ && (writer < since_barrier_ || (writer & atomic_bit) != 0))
        readers[word] = own_stamp_;
    }
    if (writer < (readers != nullptr ? blocks_.back().start : 1) && value_of(*region, word) == poison_word &&
        undefined_.empty() && region->kind != Region::Kind::read_only)
      note_undefined("read " + place_in(access, *region) + ", which nothing had written");
  }
  return true;
}

bool AccessChecker::write(const Access& access) {
  if (access.address - stack_ < stack_bytes_) return true;
  Region* region = locate(access, "wrote");
  if (region == nullptr) return false;
  if (region->kind == Region::Kind::read_only) {
    fault_ = "wrote to " + region->name + at_source_line(access.site);
    return false;
  }
  if (region->writers.data() == nullptr) region->writers = Stamps(region->bytes);
  Stamp* writers = region->writers.data();
  Stamp* readers = region->readers.data();
  const std::size_t offset = access.address - region->begin;
  for (std::size_t word = first_word(offset), end = end_word(offset + access.bytes); word < end; ++word) {
    const Stamp writer = std::exchange(writers[word], own_stamp_);
    if (readers == nullptr && writer < since_launch_) continue;
    // An atomic must not hide its block's plain write from the atomics of other blocks.
    const bool hides =
        readers == nullptr && (own_stamp_ & ~writer & atomic_bit) != 0 && writer >= blocks_.back().start;
    if (hides) writers[word] = writer;
    const Stamp reader = readers == nullptr ? 0 : std::exchange(readers[word], 0);
    if ((own_stamp_ & atomic_bit) != 0 && is_racing_thread(reader)) note_unsettled(access, *region, reader);
    if ((writer & own_stamp_ & atomic_bit) != 0) continue;
    if (readers == nullptr && racing_block(writer) != nullptr)
      return fail_race(access, *region, "wrote", writer, "wrote");
    if (is_racing_thread(writer)) {
      doubtful_writes_.push_back({access, region, word, value_of(*region, word), writer, "wrote"});
    } else if ((own_stamp_ & atomic_bit) == 0 && is_racing_thread(reader)) {
      doubtful_writes_.push_back({access, region, word, value_of(*region, word), reader, "read"});
    }
  }
  return true;
}

// All the lanes of a warp often store one result, and tiles' halos overlap. Neither can go wrong.
bool AccessChecker::settle_doubtful_writes() {
  for (const DoubtfulWrite& write : doubtful_writes_) {
    if (value_of(*write.region, write.word) != write.old_value)
      return fail_race(write.access, *write.region, "wrote", write.other, write.others_verb);
  }
  doubtful_writes_.clear();
  return true;
}

bool AccessChecker::fail_race(const Access& access, const Region& region, const char* verb, Stamp other,
                              const char* others_verb) {
  if (const Block* block = racing_block(other)) {
    fault_ = verb + (" an element that block " + place_name(block->number, launch_.grid)) +
             " writes in the same launch: " + place_in(access, region);
  } else {
    fault_ = verb + (" " + place_in(access, region)) + ", which thread " +
             place_name(other & thread_bits, launch_.block) + " " + others_verb +
             " with no barrier in between: add " +
             (region.kind == Region::Kind::shared ? "__syncthreads()" : "__syncthreads(), or use atomics");
  }
  return false;
}

void AccessChecker::note_unsettled(const Access& access, const Region& region, Stamp other) {
  if (!undefined_.empty()) return;
  note_undefined("and thread " + place_name(other & thread_bits, launch_.block) + " used " +
                 place_in(access, region) +
                 " with no barrier in between, one by an atomic and the other by a plain read");
}

void AccessChecker::note_undefined(const std::string& what) {
  if (!undefined_.empty()) return;
  undefined_ = place_name(blocks_.back().number, launch_.grid) + ": thread " +
               place_name(own_stamp_ & thread_bits, launch_.block) + " " + what;
}

}  // namespace wavebench::gpu::host
