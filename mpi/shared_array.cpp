#include "mpi/shared_array.h"

#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "core/buffer.h"

namespace wavebench::mpi::detail {
namespace {

// Where MPI libraries on Linux keep shared windows.
constexpr const char* shared_memory_folder = "/dev/shm";
// MADV_POPULATE_WRITE, of Linux 5.14, which older headers lack.
constexpr int populate_write = 23;

std::string megabytes(double bytes) { return std::to_string(std::llround(std::ceil(bytes / 1e6))) + " MB"; }

[[noreturn]] void refuse(double bytes, const std::string& cause) {
  throw Unavailable("a shared array of " + megabytes(bytes) + " does not fit: " + cause);
}

/// MPI grants a window that is too large, and the first touch beyond the room raises SIGBUS.
void require_room(double bytes, int copies, bool is_shared) {
  if (const double room = available_memory(); bytes * copies > room) {
    refuse(bytes, "the node has " + megabytes(room) + " of memory available" +
                      (copies > 1 ? " for " + std::to_string(copies) + " copies" : ""));
  }
  const double room = free_shared_memory();
  if (!is_shared || bytes <= room) return;
  refuse(bytes, std::string(shared_memory_folder) + " has " + megabytes(room) +
                    " free: enlarge it, or switch sharing off (--no-sharing)");
}

/// Takes the pages now, in a way that fails with an error, in case something else has used the room since.
void claim_pages(Bytes bytes) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
  if (bytes.empty() || madvise(bytes.data() - before, bytes.size() + before, populate_write) == 0) return;
  if (errno != EFAULT && errno != ENOMEM) return;  // An older kernel.
  refuse(static_cast<double>(bytes.size()),
         "the node ran out of shared memory: switch sharing off (--no-sharing)");
}

}  // namespace

SharedBytes::SharedBytes(const Communicator& ranks, std::int64_t count, std::size_t item, Sharing sharing)
    : ranks_(ranks) {
  const Communicator& node = ranks.node();
  if (sharing == Sharing::node && node.size() > 1) sharers_ = node;
  const bool is_shared = sharers_.size() > 1;
  count = ranks.broadcast(count);
  ranks.agree([&] {
    if (count < 0) throw InputError("a shared array's size is negative");
    const double bytes = static_cast<double>(count) * static_cast<double>(item);
    if (node.is_root()) require_room(bytes, is_shared ? 1 : node.size(), is_shared);
  });
  size_ = static_cast<std::size_t>(count) * item;

  const auto allocate = [&] { segment_ = sharers_.transport().share(static_cast<std::int64_t>(size_)); };
  if (is_shared) allocate();
  ranks.agree([&] {
    if (!is_shared) allocate();
    if (is_shared && is_writer()) claim_pages(bytes());
  });
}

void SharedBytes::publish(const std::function<void()>& fill) {
  segment_->synchronise();
  ranks_.agree([&] {
    if (is_writer()) fill();
  });
  segment_->synchronise();
}

void SharedBytes::broadcast(ConstBytes source) {
  const Communicator writers = ranks_.split(is_writer() ? 0 : 1);
  segment_->synchronise();
  ranks_.on_root([&] {
    if (source.size() != size_) throw InputError("a shared array was given contents of another size");
    std::ranges::copy(source, bytes().begin());
  });
  if (is_writer()) writers.broadcast(bytes());
  segment_->synchronise();
}

}  // namespace wavebench::mpi::detail

double wavebench::mpi::free_shared_memory() {
  struct statvfs folder {};
  if (statvfs(detail::shared_memory_folder, &folder) != 0 || folder.f_blocks == 0) return INFINITY;
  return static_cast<double>(folder.f_bavail) * static_cast<double>(folder.f_frsize);
}
