// Bugs that MPI libraries are known to have. The sweep has no case for any of them. It only asks, after a
// fault, whether the arguments and the symptom are those of one. docs/mpi-checks.md lists them.
#pragma once

#include "mpi/sweep/buffers.h"
#include "mpi/sweep/shape.h"

namespace wavebench::mpi::sweep {

struct Evidence {
  Symptom symptom = Symptom::wrong_data;
  std::string place{};  ///< The wrong element, or the call in which the job ended.
  std::string text{};   ///< The wrong value, or the sentence about that end.

  bool says(std::string_view words) const { return text.find(words) != std::string::npos; }
};

/// Whether the case's library is older than that release. One that is neither MPICH nor Open MPI by name may
/// descend from any release.
bool is_before(const Shape& shape, const char* release);

struct KnownBug {
  std::string_view name{};
  const char* summary = "";
  const char* reference = "";
  const char* fixed_in = nullptr;  ///< From this release on, the same symptom is a new fault.
  bool (*occurs_in)(const Shape&) = nullptr;
  /// Whether a fault is this bug's. Without it, the data must be exactly that of a model which imitates the
  /// bug.
  bool (*explains)(const Evidence&) = nullptr;
  /// It may end the job, or corrupt memory so that a later case does. Its cases get a job of their own.
  bool is_fatal = false;
  /// Of a fatal bug: its job gives a call little time, since every run would have to wait for it.
  bool hangs = false;

  bool applies_to(const Shape& shape) const {
    return occurs_in(shape) && (fixed_in == nullptr || is_before(shape, fixed_in));
  }
};

/// Those of this library's family. MPICH's is every library but Open MPI.
std::span<const KnownBug> known_bugs();
std::vector<KnownBug> mpich_bugs();
std::vector<KnownBug> open_mpi_bugs();

/// The first fatal bug that the case could meet, or nothing.
const KnownBug* fatal_bug_in(const Shape& shape);

// The bugs that a case's model can imitate.
inline constexpr std::string_view unsigned_order = "mpi/unsigned-order";
inline constexpr std::string_view offset_order = "mpi/offset-order";
inline constexpr std::string_view swapped_neighbours = "mpi/swapped-neighbours";
inline constexpr std::string_view reversed_edges = "mpi/reversed-edges";

/// Element::combine, as a library with that bug does it.
Value combine_as(std::string_view bug, const Element& element, Op op, const Value& a, const Value& b);

/// In a neighbourhood collective: whether some rank has more sources than destinations, or fewer.
bool has_uneven_degrees(const Shape& shape);

/// Whether one group adds with the user's operation, on a datatype whose data does not start at offset 0.
bool sums_at_an_offset(const Shape& shape);

inline bool is_padded(const Shape& shape) { return shape.element->data_size() != shape.element->size; }

inline bool any_symptom(const Evidence& /*evidence*/) { return true; }

}  // namespace wavebench::mpi::sweep
