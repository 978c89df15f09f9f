// The derived datatypes of the sweep. Each is built by an MPI constructor, and its typemap is written out
// beside it, so the model never asks the library where an element lies.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mpi/sweep/arguments.h"

namespace wavebench::mpi::sweep {

class Script;

/// Places count in slots, each the size of one element. Every derived layout has six elements, so any two
/// can be the two ends of a message.
struct Layout {
  const char* name = "";
  std::vector<int> slots{};
  int extent = 1;
  bool suits_files = false;  ///< Its slots rise, and lie within its extent.
  /// Makes `type` from `element`, whose size is `size`. The plain layout is the element itself, and has none.
  void (*build)(Script& script, const TypeArg& element, MPI_Aint size,
                const Arg<MPI_Datatype*>& type) = nullptr;

  int elements() const { return static_cast<int>(slots.size()); }
  /// Whether its elements reach from slot 0 to the end of its extent.
  bool is_flush() const { return std::ranges::min(slots) == 0 && std::ranges::max(slots) == extent - 1; }
};

/// The plain layout comes first.
std::span<const Layout> all_layouts();
inline const Layout& plain_layout() { return all_layouts().front(); }

/// No layout reaches further than this outside its extent. So many of any element keep a window aligned.
inline constexpr int guard_slots = 16;

}  // namespace wavebench::mpi::sweep
