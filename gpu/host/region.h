#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

namespace wavebench::gpu::host {

/// Fills fresh memory. It makes a NaN in both precisions, and an index of -1.
inline constexpr int poison_byte = 0xff;

/// Which thread made an access, and when. AccessChecker gives it its meaning. 0 is no access.
using Stamp = std::uint64_t;

/// A stamp for each word of a region.
class Stamps {
 public:
  static constexpr std::size_t word_bytes = 4;

  Stamps() = default;
  /// All 0, and costing memory only where they are set.
  explicit Stamps(std::size_t bytes)
      : data_(static_cast<Stamp*>(std::calloc(bytes / word_bytes + 1, sizeof(Stamp)))) {
    if (!data_) throw std::bad_alloc();
  }

  /// Null for the empty one.
  Stamp* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(Stamp* data) const noexcept { std::free(data); }
  };
  std::unique_ptr<Stamp, Free> data_;
};

/// An allocation or a variable that kernels may use.
struct Region {
  /// A `variable` is one at namespace scope, such as a __constant__ array.
  enum class Kind { device, pinned, variable, shared, read_only };

  Kind kind = Kind::read_only;
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  std::string name{};  ///< As it reads in a message.
  Stamps writers{};    ///< The last writes. Empty until a kernel makes one.
  Stamps readers{};    ///< Of shared memory: the first reads since a barrier, of words not written since.

  /// Of a variable. Nothing says whether it is the host's or the device's, but it cannot be both.
  bool is_used_by_host = false;
  bool is_used_by_device = false;
  /// Whether cudaGetSymbolAddress has given its address. On a GPU, `&variable` in host code is another.
  bool has_address = false;

  bool holds(std::uintptr_t address, std::size_t count) const {
    return address - begin <= bytes && count <= bytes - (address - begin);
  }
  std::size_t distance_to(std::uintptr_t address) const {
    if (address < begin) return begin - address;
    return address - begin < bytes ? 0 : address - begin - bytes + 1;
  }
};

}  // namespace wavebench::gpu::host
