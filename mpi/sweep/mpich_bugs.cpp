// The known bugs of MPICH, from which Intel MPI, MVAPICH and Cray's MPI descend.
#include <algorithm>

#include "mpi/sweep/known_bugs.h"

namespace wavebench::mpi::sweep {
namespace {

bool is_wrong_data(const Evidence& evidence) { return evidence.symptom == Symptom::wrong_data; }

bool is_no_hang(const Evidence& evidence) { return evidence.symptom != Symptom::hang; }

/// Its elements do not fit evenly into the pieces in which MPICH packs a long message.
bool is_cut_unevenly(const Shape& shape) {
  const Element& element = *shape.element;
  const bool is_packed = shape.unit() > 1 || shape.shift % element.alignment != 0;
  const std::int64_t parts = shape.subject->has(Subject::has_parts) ? shape.key.ranks : 1;
  return shape.bytes() * parts > 4096 &&
         (element.data_size() != element.size || (element.size > 16 && is_packed));
}

}  // namespace

std::vector<KnownBug> mpich_bugs() {
  return {
      {.name = "mpi/small-window",
       .summary = "one-sided operations miss their place in an MPI_Win_allocate window whose size is no "
                  "multiple of 16",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) { return shape.memory == WindowMemory::allocate && shape.is_tight; },
       .explains = is_wrong_data,
       .is_fatal = true},
      {.name = "mpi/unaligned-window",
       .summary = "one-sided operations miss their place in an MPI_Win_create window that is not aligned to "
                  "16 bytes",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->has(Subject::window) && shape.memory == WindowMemory::create &&
                    shape.shift % 16 != 0;
           },
       .explains = is_wrong_data,
       .is_fatal = true},
      {.name = "mpi/reduce-in-place",
       .summary = "MPI_Reduce of more than 2 KiB crashes in place at a root other than 0",
       .reference = "https://github.com/pmodels/mpich/issues/6540",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Reduce" && shape.in_place && !shape.has_first_root &&
                    shape.count * shape.element->data_size() > 2048;
           },
       .explains =
           [](const Evidence& evidence) { return evidence.says("crashed in MPI_Reduce with signal 11"); },
       .is_fatal = true},
      {.name = "mpi/split-elements",
       .summary = "a long message fails when MPICH packs it in pieces that end within an element",
       .reference = "?",
       .occurs_in = is_cut_unevenly,
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = "mpi/reduce-scatter-bounds",
       .summary = "a reduce-scatter overruns its own buffer if the datatype's data does not start at its "
                  "lower bound",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) { return shape.is_of("educe_scatter") && !shape.send_layout->is_flush(); },
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = "mpi/reduce-scatter-overlap",
       .summary = "a long MPI_Reduce_scatter in place aborts if a rank's part is longer than those before it",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("educe_scatter") && !shape.is_of("_block") && shape.in_place &&
                    shape.bytes() * shape.key.ranks >= 500'000;
           },
       .explains = [](const Evidence& evidence) { return evidence.symptom == Symptom::crash; },
       .is_fatal = true},
      {.name = "mpi/ialltoallw-in-place",
       .summary = "MPI_Ialltoallw in place gives wrong data when the parts have different datatypes",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("Ialltoallw") && shape.in_place && shape.receive_layout->elements() > 1;
           },
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = reversed_edges,
       .summary = "a neighbourhood all-to-all matches the repeated edges of a graph in reverse order",
       .reference = "?",
       .occurs_in = [](const Shape& shape) { return shape.is_of("eighbor_alltoall"); }},
      {.name = "mpi/neighbour-degrees",
       .summary = "MPI_Neighbor_alltoallw goes wrong on a rank with more sources than destinations",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("eighbor_alltoallw") &&
                    (shape.topology == Topology::adjacent || shape.topology == Topology::distributed);
           },
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = "mpi/early-rget",
       .summary = "the request of an MPI_Rget with gaps in its datatype is complete before the data has come",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Rget" &&
                    (shape.unit() > 1 || shape.element->data_size() != shape.element->size);
           },
       .explains =
           [](const Evidence& evidence) {
             return evidence.place.ends_with("of result") && evidence.says("unwritten");
           }},
      {.name = "mpi/file-type-freed",
       .summary = "a nonblocking collective file access uses its datatype after the program has freed it",
       .reference = "?",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("MPI_File_i") && shape.is_of("_all") && shape.frees_early;
           },
       .explains = is_no_hang,
       .is_fatal = true},
  };
}

}  // namespace wavebench::mpi::sweep
