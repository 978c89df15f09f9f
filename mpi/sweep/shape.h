// What one case of the sweep is made of. It follows from the seed and the case's position alone, so every
// rank, and the process that launched them, knows it without a message.
#pragma once

#include <string_view>

#include "core/counter_random.h"
#include "mpi/sweep/elements.h"
#include "mpi/sweep/sweep.h"

namespace wavebench::mpi::sweep {

class Script;
struct Layout;

/// An MPI function, with the body that tries it and the arguments that vary for it.
struct Subject {
  enum Trait : unsigned {
    reduces = 1U << 0,      ///< With the predefined operations and the user's.
    accumulates = 1U << 1,  ///< With the predefined operations and MPI_REPLACE.
    fetches = 1U << 2,      ///< With MPI_NO_OP too.
    compares = 1U << 3,     ///< On the types of MPI_Compare_and_swap.
    one_element = 1U << 4,
    in_place = 1U << 5,
    inter = 1U << 6,      ///< It works on an intercommunicator.
    has_parts = 1U << 7,  ///< A buffer holds a part for each rank.
    passive = 1U << 8,    ///< It needs a lock on its window.
    window = 1U << 9,
    file = 1U << 10,
    brief = 1U << 11,   ///< Types and sizes mean little to it.
    sums = 1U << 12,    ///< Always with MPI_SUM.
    shares = 1U << 13,  ///< Always on a window of shared memory.
  };

  std::string name;
  void (*body)(Script&);
  unsigned traits;

  bool has(unsigned any) const { return (traits & any) != 0; }
};

/// Each of these collectives, followed by its nonblocking form.
std::vector<Subject> with_immediate_forms(const std::vector<Subject>& blocking);

/// Each is in the file of that name.
std::vector<Subject> collective_cases();
std::vector<Subject> reduction_cases();
std::vector<Subject> neighbour_cases();
std::vector<Subject> message_cases();
std::vector<Subject> window_cases();
std::vector<Subject> file_cases();

enum class TeamKind { world, duplicate, reversed, small_groups, self, inter };
enum class Topology { graph, adjacent, distributed, grid };
enum class WindowMemory { create, allocate, dynamic, shared };
enum class Epoch {
  fence,
  post_wait,
  post_test,
  exclusive_lock,
  shared_lock,
  flush,
  flush_local,
  flush_all,
  flush_local_all
};

struct Shape {
  const Subject* subject = nullptr;
  CaseKey key{};
  CounterRandom random{0, RandomStream::positions};

  const Element* element = nullptr;
  Op op = Op::none;
  std::int64_t count = 0;  ///< The elements in a full part. It is a multiple of unit().
  const Layout* send_layout = nullptr;
  const Layout* receive_layout = nullptr;
  TeamKind team = TeamKind::world;
  bool in_place = false;
  bool has_first_root = false;  ///< Whether the root is rank 0.
  bool is_plain = false;        ///< It has none of the rarer complications.
  int shift = 0;                ///< The bytes by which each buffer misses a cache line's start.
  bool frees_early = false;     ///< Its datatypes are freed while a request still needs them, as MPI allows.
  Topology topology = Topology::grid;
  bool is_tight = false;  ///< Its window is no larger than its data.
  WindowMemory memory = WindowMemory::create;
  Epoch epoch = Epoch::fence;

  /// Whether the name of its function contains that text.
  bool is_of(std::string_view text) const { return subject->name.find(text) != std::string::npos; }
  /// The elements that a length must be a multiple of, to suit both layouts.
  int unit() const;
  std::int64_t bytes() const { return count * element->size; }

  /// A number below `limit`, which is the same for the same `purpose` and `index` on every rank.
  int pick(std::string_view purpose, int limit, std::int64_t index = 0) const;
  /// Whether to add a complication, which one in `odds` of the cases that are not plain get.
  bool adds(std::string_view purpose, int odds) const { return !is_plain && pick(purpose, odds) == 0; }
  /// Whether some parts of a v or w form may be empty.
  bool has_empty_parts() const { return adds("empty parts", 3); }
};

/// Such as "MPI_Reduce/0412".
std::string name_of(const CaseKey& key);
Shape shape_of(const CaseKey& key);

}  // namespace wavebench::mpi::sweep
