// The known bugs of MPICH, from which Intel MPI, MVAPICH and Cray's MPI descend.
#include <algorithm>
#include <bit>

#include "mpi/sweep/known_bugs.h"
#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

// UCX registers memory in units of this many bytes.
constexpr int ucx_alignment = 16;

bool has_partners(const Shape& shape) { return *team_sizes(shape).rbegin() > 1; }

/// Whether MPICH must pack that layout of the case's elements.
bool needs_packing(const Shape& shape, const Layout* layout) {
  return is_padded(shape) || layout->extent != layout->elements() || !std::ranges::is_sorted(layout->slots);
}

bool is_in_window_or_result(const Evidence& evidence) {
  return evidence.place.ends_with(" of window") || evidence.place.ends_with(" of result");
}

/// For a bug that reads or writes memory which is not its own.
bool is_no_hang(const Evidence& evidence) { return evidence.symptom != Symptom::hang; }

bool is_plain_gather_or_scatter(const Shape& shape) {
  const std::string& name = shape.subject->name;
  return name == "MPI_Gather" || name == "MPI_Igather" || name == "MPI_Scatter" || name == "MPI_Iscatter";
}

/// Whether MPICH packs the whole message first, and sends it as plain bytes.
bool is_sent_as_bytes(const Shape& shape) {
  return shape.is_of("Bsend") || shape.is_of("bsend") || shape.is_of("Sendrecv_replace") ||
         shape.is_of("et_accumulate") || is_plain_gather_or_scatter(shape) ||
         (shape.subject->name.ends_with("llgather") && shape.team == TeamKind::inter) ||
         (shape.is_of("lltoall") && shape.in_place);
}

/// Contiguous data travels in pieces of some KiB that are a multiple of 16 bytes. A receiver that must unpack
/// them cannot take part of an element.
bool splits_elements(const Shape& shape) {
  // The root of a gather makes a datatype with a gap for a subtree whose ranks wrap around to 0.
  const bool wraps = is_plain_gather_or_scatter(shape) && shape.is_of("ather") && !shape.has_first_root &&
                     shape.key.ranks > 3;
  const bool has_gaps =
      wraps || needs_packing(shape, shape.send_layout) || needs_packing(shape, shape.receive_layout);
  const bool is_odd = is_padded(shape) ? is_sent_as_bytes(shape) : shape.element->size > 16;
  const std::int64_t parts = shape.subject->has(Subject::has_parts) ? shape.key.ranks : 1;
  const bool is_message = !shape.subject->has(Subject::file) && !shape.is_of("arrier") &&
                          !shape.is_of("MPI_Pack") && !shape.is_of("MPI_Unpack");
  return is_message && has_gaps && is_odd && shape.count * shape.element->data_size() * parts > 4096;
}

/// MPICH drops the errors of the messages within these.
bool hides_errors(const Shape& shape) {
  const bool is_immediate_collective = shape.subject->has(Subject::inter) && shape.is_of("MPI_I");
  return is_immediate_collective || shape.is_of("eighbor") || shape.subject->has(Subject::window);
}

/// In a gather or scatter between two groups, each end compares its count, times the parts, with a limit
/// meant for bytes. The root of an MPI_Iscatter may also take the number of parts from the wrong group.
bool disagrees_on_algorithm(const Shape& shape) {
  if (shape.team != TeamKind::inter || !is_plain_gather_or_scatter(shape)) return false;
  const auto is_short = [&](const Layout* layout, int parts) {
    return shape.count / layout->elements() * parts < 2048;
  };
  return std::ranges::any_of(team_sizes(shape), [&](int parts) {
    const auto differs = [&](int senders_parts) {
      return is_short(shape.send_layout, senders_parts) != is_short(shape.receive_layout, parts);
    };
    return parts > 1 && (differs(parts) || (shape.is_of("Iscatter") && differs(shape.key.ranks - parts)));
  });
}

bool steps_by_true_extent(const Shape& shape) {
  const auto [lowest, highest] = std::ranges::minmax(shape.send_layout->slots);
  return shape.is_of("educe_scatter") && shape.op == Op::user_ordered && shape.team != TeamKind::inter &&
         highest - lowest + 1 != shape.send_layout->extent &&
         std::ranges::any_of(team_sizes(shape),
                             [](int size) { return std::has_single_bit(static_cast<unsigned>(size)); });
}

}  // namespace

std::vector<KnownBug> mpich_bugs() {
  const KnownBug split{
      .name = "mpi/split-elements",
      .summary = "a long message into a datatype with gaps fails when its pieces end within an element",
      .reference = "https://github.com/pmodels/mpich/issues/6708",
      .occurs_in = splits_elements,
      .explains =
          [](const Evidence& evidence) {
            return evidence.says("Message truncated") || evidence.says("Invalid datatype");
          },
      .is_fatal = true};
  KnownBug silent_split = split;
  silent_split.occurs_in = [](const Shape& shape) { return splits_elements(shape) && hides_errors(shape); };
  silent_split.explains = [](const Evidence& evidence) { return evidence.symptom == Symptom::wrong_data; };

  // The first bug that explains a fault gets it, so those with the most exact symptoms come first.
  return {
      {.name = unsigned_order,
       .summary = "MPI_MAX and MPI_MIN compare unsigned integers as if they had a sign",
       .reference = "https://github.com/pmodels/mpich/pull/6085",
       .fixed_in = "4.1",
       .occurs_in =
           [](const Shape& shape) {
             return (shape.op == Op::max || shape.op == Op::min) &&
                    shape.element->fields[0].kind == Field::Kind::unsigned_integer;
           }},
      {.name = swapped_neighbours,
       .summary = "a neighbourhood all-to-all swaps the two blocks of a periodic dimension of size 1 or 2",
       .reference = "https://github.com/pmodels/mpich/pull/5777",
       .fixed_in = "4.1",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("eighbor_alltoall") && shape.topology == Topology::grid;
           }},
      {.name = reversed_edges,
       .summary = "a neighbourhood all-to-all matches the edges between two ranks in reverse order",
       .reference = "https://github.com/pmodels/mpich/pull/7945",
       .fixed_in = "5.0.2",
       .occurs_in = [](const Shape& shape) { return shape.is_of("eighbor_alltoall"); }},
      {.name = "mpi/small-window",
       .summary = "the ranks' parts of an MPI_Win_allocate window overlap if their size is no multiple of 16",
       .reference = "https://github.com/pmodels/mpich/pull/6140",
       .fixed_in = "4.1",
       .occurs_in =
           [](const Shape& shape) {
             return shape.memory == WindowMemory::allocate && shape.is_tight &&
                    shape.bytes() % ucx_alignment != 0 && has_partners(shape);
           },
       .explains = is_in_window_or_result},
      {.name = "mpi/unaligned-window",
       .summary = "one-sided operations miss their place in an MPI_Win_create window that is not aligned to "
                  "16 bytes",
       .reference = "https://github.com/pmodels/mpich/pull/6140",
       .fixed_in = "4.1",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->has(Subject::window) && shape.memory == WindowMemory::create &&
                    shape.shift % ucx_alignment != 0;
           },
       .explains = is_in_window_or_result},
      {.name = "mpi/early-rget",
       .summary = "the request of an MPI_Rget with gaps in a datatype is complete before the data has come",
       .reference = "https://github.com/pmodels/mpich/issues/7896",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Rget" &&
                    (needs_packing(shape, shape.send_layout) || needs_packing(shape, shape.receive_layout));
           },
       .explains =
           [](const Evidence& evidence) {
             return evidence.place.ends_with(" of result") && evidence.says("unwritten");
           }},
      {.name = "mpi/fetch-short-int",
       .summary = "MPI_Fetch_and_op returns only half of the index of an MPI_SHORT_INT",
       .reference = "MPIDI_POSIX_mpi_fetch_and_op in MPICH's src/mpid/ch4/shm/posix/posix_rma.h",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Fetch_and_op" && shape.element->handle == MPI_SHORT_INT;
           },
       .explains = [](const Evidence& evidence) { return evidence.place == "element 0 of result"; }},
      {.name = "mpi/early-ssend-init",
       .summary = "a send made by MPI_Ssend_init ends without waiting for its receiver",
       .reference = "https://github.com/pmodels/mpich/pull/6635",
       .fixed_in = "4.2",
       .occurs_in = [](const Shape& shape) { return shape.subject->name == "MPI_Ssend_init"; },
       .explains = [](const Evidence& evidence) { return evidence.place.starts_with("send_ended_early"); }},
      {.name = "mpi/ibcast-inter-root",
       .summary = "MPI_Ibcast on an intercommunicator goes wrong if the root is not rank 0 of its group",
       .reference = "MPIR_Ibcast_inter_sched_flat in MPICH's src/mpi/coll/ibcast/ibcast_inter_sched_flat.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Ibcast" && shape.team == TeamKind::inter &&
                    !shape.has_first_root && has_partners(shape);
           },
       // The receivers take that root for one of their own. If they have no such rank, they may deadlock.
       .explains =
           [](const Evidence& evidence) {
             return evidence.place.ends_with(" of data") || evidence.symptom == Symptom::hang;
           },
       .is_fatal = true},
      {.name = "mpi/inter-gather-counts",
       .summary =
           "the two groups of an intercommunicator choose different algorithms for a gather or scatter",
       .reference = "get_total_msgsize in MPICH's src/mpi/coll/src/csel.c",
       .occurs_in = disagrees_on_algorithm,
       .explains = [](const Evidence& evidence) { return evidence.symptom != Symptom::crash; },
       .is_fatal = true,
       .hangs = true},
      {.name = "mpi/reduce-in-place",
       .summary = "MPI_Reduce of more than 2 KiB crashes in place at a root other than 0",
       .reference = "https://github.com/pmodels/mpich/issues/6540",
       .fixed_in = "4.1.2",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Reduce" && shape.in_place && !shape.has_first_root &&
                    shape.op != Op::user_ordered && shape.count * shape.element->data_size() > 2048 &&
                    has_partners(shape);
           },
       .explains =
           [](const Evidence& evidence) { return evidence.says("crashed in MPI_Reduce with signal 11"); },
       .is_fatal = true},
      split,
      silent_split,
      {.name = "mpi/allreduce-bounds",
       .summary =
           "MPI_Allreduce writes outside its shared memory if the datatype's data starts below offset 0",
       .reference = "MPIDI_POSIX_mpi_release_gather_gather in MPICH's "
                    "src/mpid/ch4/shm/posix/release_gather/release_gather.h",
       .occurs_in =
           [](const Shape& shape) {
             return !is_before(shape, "4.1") && shape.is_of("MPI_Allreduce") && sums_at_an_offset(shape) &&
                    std::ranges::min(shape.send_layout->slots) < 0;
           },
       .explains =
           [](const Evidence& evidence) { return evidence.says("crashed in MPI_Allreduce with signal 11"); },
       .is_fatal = true},
      {.name = "mpi/reduce-bad-free",
       .summary = "MPI_Reduce to a root other than 0 frees a wrong address if the datatype's data does not "
                  "start at offset 0",
       .reference = "temp_recvbuf in MPICH's src/mpid/ch4/shm/posix/release_gather/release_gather.h",
       .occurs_in =
           [](const Shape& shape) {
             return !is_before(shape, "4.1") && shape.subject->name == "MPI_Reduce" &&
                    !shape.has_first_root && sums_at_an_offset(shape);
           },
       .explains = [](const Evidence& evidence) { return evidence.says("crashed in MPI_Reduce "); },
       .is_fatal = true},
      {.name = "mpi/reduce-scatter-extent",
       .summary = "a reduce-scatter whose operation does not commute mistakes the datatype's true extent for "
                  "its extent",
       .reference = "MPIR_Reduce_scatter_intra_noncommutative in MPICH's "
                    "src/mpi/coll/reduce_scatter/reduce_scatter_intra_noncommutative.c",
       .occurs_in = steps_by_true_extent,
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = "mpi/reduce-scatter-overlap",
       .summary = "a long MPI_Reduce_scatter in place aborts if a rank's part is longer than all before it "
                  "together",
       .reference = "MPIR_Reduce_scatter_intra_pairwise in MPICH's "
                    "src/mpi/coll/reduce_scatter/reduce_scatter_intra_pairwise.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("educe_scatter") && !shape.is_of("_block") && shape.in_place &&
                    shape.op != Op::user_ordered && has_partners(shape) &&
                    shape.bytes() * *team_sizes(shape).rbegin() >= 512 << 10;
           },
       .explains = [](const Evidence& evidence) { return evidence.says("exited in MPI_"); },
       .is_fatal = true},
      {.name = "mpi/ialltoallw-in-place",
       .summary = "MPI_Ialltoallw in place fails when the parts' datatypes differ in size",
       .reference = "https://github.com/pmodels/mpich/pull/6405",
       .fixed_in = "4.1.2",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("Ialltoallw") && shape.in_place && shape.receive_layout->elements() > 1 &&
                    has_partners(shape);
           },
       .explains =
           [](const Evidence& evidence) {
             return evidence.place.ends_with(" of recv") || evidence.says("Message truncated");
           },
       .is_fatal = true},
      {.name = "mpi/neighbour-degrees",
       .summary = "MPI_Neighbor_alltoallw misreads its counts on a rank whose numbers of sources and "
                  "destinations differ",
       .reference = "https://github.com/pmodels/mpich/pull/6250",
       .fixed_in = "4.1",
       .occurs_in =
           [](const Shape& shape) { return shape.is_of("eighbor_alltoallw") && has_uneven_degrees(shape); },
       .explains = is_no_hang,
       .is_fatal = true},
      {.name = "mpi/file-type-freed",
       .summary = "a nonblocking collective file access uses its datatype after the program has freed it",
       .reference = "ADIOI_GEN_IwriteStridedColl in MPICH's src/mpi/romio/adio/common/ad_iwrite_coll.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("MPI_File_i") && shape.is_of("_all") && shape.frees_early &&
                    shape.send_layout->elements() > 1;
           },
       .explains = any_symptom,
       .is_fatal = true},
  };
}

}  // namespace wavebench::mpi::sweep
