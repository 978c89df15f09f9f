// An array that every rank reads, of which each node holds one copy.
#pragma once

#include "mpi/communicator.h"

namespace wavebench::mpi {

enum class Sharing {
  node,  ///< One copy for each node, in a shared window that the node's first rank allocates.
  none   ///< A private copy for each rank.
};

/// The bytes that are free where MPI keeps this node's windows. Infinite if the system does not say.
double free_shared_memory();

namespace detail {

class SharedBytes {
 public:
  SharedBytes(const Communicator& ranks, std::int64_t count, std::size_t item, Sharing sharing);

  Bytes bytes() const { return {segment_->data(), size_}; }
  bool is_writer() const { return sharers_.is_root(); }
  void publish(const std::function<void()>& fill);
  void broadcast(ConstBytes source);

 private:
  Communicator ranks_;
  Communicator sharers_;  ///< Of this copy.
  std::size_t size_ = 0;
  std::unique_ptr<Segment> segment_;
};

}  // namespace detail

/// Making, changing and destroying it are collective.
template <Value T>
class SharedArray {
 public:
  /// Rank 0's `size` counts. The contents are unset. If a node has no room, every rank throws Unavailable.
  SharedArray(const Communicator& ranks, std::int64_t size, Sharing sharing = Sharing::node)
      : bytes_(ranks, size, sizeof(T), sharing) {}

  /// Calls `fill` on one rank for each copy, once no rank is reading it. All can read it on return.
  void publish(const std::function<void(std::span<T>)>& fill) {
    bytes_.publish([&] { fill(writable()); });
  }
  /// Publishes rank 0's `source` everywhere.
  void broadcast(std::span<const T> source) { bytes_.broadcast(std::as_bytes(source)); }

  std::span<const T> values() const { return writable(); }
  /// Whether this rank provides a copy's memory.
  bool owns_copy() const { return bytes_.is_writer(); }

 private:
  std::span<T> writable() const {
    return {reinterpret_cast<T*>(bytes_.bytes().data()), bytes_.bytes().size() / sizeof(T)};
  }

  detail::SharedBytes bytes_;
};

}  // namespace wavebench::mpi
