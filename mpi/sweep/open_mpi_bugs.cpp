// The known bugs of Open MPI. Where no report of one was found, its reference is the place of its cause in
// Open MPI's source.
#include "mpi/sweep/known_bugs.h"

namespace wavebench::mpi::sweep {
namespace {

bool is_type(const Shape& shape, std::string_view name) { return shape.element->name == name; }

bool has_layout(const Shape& shape, std::string_view name) {
  return shape.send_layout->name == name || shape.receive_layout->name == name;
}

bool takes_extreme(const Shape& shape) { return shape.op == Op::max || shape.op == Op::min; }

/// Whether the component osc/rdma reaches the target by messages, and not through shared memory.
bool has_distant_window(const Shape& shape) {
  return shape.subject->has(Subject::window) && shape.memory != WindowMemory::shared &&
         (shape.memory != WindowMemory::allocate || shape.key.nodes > 1);
}

/// osc/rdma cuts an accumulate into contiguous pieces of at most 4 KiB. It gives those of up to 32 elements
/// to the transport's atomic operations.
bool uses_atomics(const Shape& shape) {
  const Element& element = *shape.element;
  return shape.subject->has(Subject::accumulates) && has_distant_window(shape) &&
         (element.size == 4 || element.size == 8) &&
         (shape.unit() > 1 || (shape.bytes() - 1) % 4096 / element.size < 32);
}

/// A rank copies its own part in pieces of 64 KiB. The last piece is lost if it only ends an item of a type
/// that has one block of data and a gap.
bool may_end_with_split_item(const Shape& shape) {
  constexpr std::int64_t piece = 64 << 10;
  const std::int64_t item = std::int64_t{shape.unit()} * shape.element->data_size();
  const std::int64_t bytes = shape.count * shape.element->data_size();
  // The parts of a v or w form are up to two items shorter.
  return !shape.subject->has(Subject::reduces | Subject::file) && bytes > piece && bytes % piece < 3 * item &&
         (has_layout(shape, "resized") || (is_padded(shape) && shape.unit() > 1));
}

/// A shorter message goes at once, without the attached buffer.
bool is_long_and_buffered(const Shape& shape) {
  return (shape.is_of("Bsend") || shape.is_of("Ibsend")) && shape.bytes() > 900;
}

/// Whether the sender cuts a message at any byte, and not between elements: it does so with what it has
/// packed already, and with a type that is one block of data and a gap.
bool is_cut_anywhere(const Shape& shape) {
  return is_long_and_buffered(shape) ||
         (has_layout(shape, "resized") && !shape.subject->has(Subject::file) && shape.bytes() > 900);
}

bool is_crash(const Evidence& evidence) { return evidence.symptom == Symptom::crash; }

bool is_hang(const Evidence& evidence) { return evidence.symptom == Symptom::hang; }

bool is_wrong_element(const Evidence& evidence) { return evidence.place.starts_with("element "); }

/// An element that the call should have written has a wrong value, so nothing is missing or misplaced.
bool is_wrong_value_in(const Evidence& evidence, std::string_view buffer) {
  return evidence.place.ends_with(buffer) && !evidence.says("unwritten");
}

bool is_wrong_in_window(const Evidence& evidence) { return is_wrong_value_in(evidence, "of window"); }

}  // namespace

std::vector<KnownBug> open_mpi_bugs() {
  return {
      {.name = unsigned_order,
       .summary = "MPI_MAX and MPI_MIN compare MPI_UNSIGNED_LONG as if it had a sign",
       .reference = "https://github.com/open-mpi/ompi/issues/10648",
       .fixed_in = "4.1.5",
       .occurs_in =
           [](const Shape& shape) { return takes_extreme(shape) && is_type(shape, "MPI_UNSIGNED_LONG"); }},
      {.name = offset_order,
       .summary = "MPI_MAX and MPI_MIN compare MPI_OFFSET as if it had no sign",
       .reference = "ompi_op_init in ompi/op/op.c",
       .occurs_in = [](const Shape& shape) { return takes_extreme(shape) && is_type(shape, "MPI_OFFSET"); }},
      {.name = swapped_neighbours,
       .summary = "a nonblocking neighbourhood all-to-all swaps the two blocks of a periodic dimension of "
                  "size 1 or 2",
       .reference = "https://github.com/open-mpi/ompi/issues/14430",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("Ineighbor_alltoall") && shape.topology == Topology::grid;
           }},
      {.name = "mpi/backward-bytes",
       .summary = "a vector type with a stride of -1 byte runs forwards",
       .reference = "opal_datatype_add in opal/datatype/opal_datatype_add.c",
       .occurs_in =
           [](const Shape& shape) { return shape.element->size == 1 && has_layout(shape, "backward"); },
       .explains = is_wrong_element},
      {.name = "mpi/lost-tail",
       .summary =
           "a rank's copy to itself loses the end of the last item, if that lies across a multiple of 64 KiB",
       .reference = "opal_pack_homogeneous_contig_with_gaps in opal/datatype/opal_datatype_pack.c",
       .occurs_in = may_end_with_split_item,
       .explains = is_wrong_element},
      {.name = "mpi/signed-atomics",
       .summary =
           "a short accumulate with MPI_MAX or MPI_MIN compares unsigned integers as if they had a sign",
       .reference = "ompi_osc_rdma_fetch_and_op_atomic in ompi/mca/osc/rdma/osc_rdma_accumulate.c",
       .occurs_in =
           [](const Shape& shape) {
             // The atomics do give MPI_OFFSET its sign, so they spoil the imitation of that bug.
             return uses_atomics(shape) && takes_extreme(shape) &&
                    (shape.element->fields[0].kind == Field::Kind::unsigned_integer ||
                     is_type(shape, "MPI_OFFSET"));
           },
       .explains = is_wrong_in_window},
      {.name = "mpi/logical-atomics",
       .summary =
           "a short accumulate with MPI_LAND, MPI_LOR or MPI_LXOR does nothing, and fetches a wrong value",
       .reference = "ompi_osc_rdma_fetch_and_op_atomic in ompi/mca/osc/rdma/osc_rdma_accumulate.c",
       .occurs_in = [](const Shape& shape) { return uses_atomics(shape) && is_logical(shape.op); },
       .explains =
           [](const Evidence& evidence) {
             return is_wrong_in_window(evidence) || is_wrong_value_in(evidence, "of result");
           }},
      // The source is right, but GCC 14.4 has compiled it wrongly in conda-forge's build.
      {.name = "mpi/bitwise-atomics",
       .summary =
           "a short accumulate with MPI_BAND, MPI_BOR or MPI_BXOR combines each 64-bit integer with itself",
       .reference = "the machine code of am_rdma_atomic_64 in opal/mca/btl/base/btl_base_am_rdma.c",
       .occurs_in =
           [](const Shape& shape) {
             return !is_before(shape, "5") && uses_atomics(shape) && shape.element->size == 8 &&
                    (shape.op == Op::band || shape.op == Op::bor || shape.op == Op::bxor);
           },
       .explains = is_wrong_in_window},
      {.name = "mpi/complex-atomics",
       .summary = "a short accumulate adds single-precision complex numbers as if they were integers",
       .reference = "https://github.com/open-mpi/ompi/commit/34c328deddd679c2b5dee666c12c93a7ab61cb30",
       .fixed_in = "5",
       .occurs_in =
           [](const Shape& shape) {
             return uses_atomics(shape) && shape.op == Op::sum && shape.element->family == Family::complex;
           },
       .explains = is_wrong_in_window},
      {.name = "mpi/stale-bsend",
       .summary = "a request of MPI_Bsend_init sends its first data again when it is restarted",
       .reference = "https://github.com/open-mpi/ompi/pull/12797",
       .fixed_in = "5.0.11",
       .occurs_in =
           [](const Shape& shape) { return shape.is_of("Bsend_init") && is_long_and_buffered(shape); },
       .explains = [](const Evidence& evidence) { return is_wrong_value_in(evidence, "of recv"); }},
      {.name = "mpi/padded-pairs",
       .summary =
           "an accumulate ignores the padding in a pair type such as MPI_DOUBLE_INT, and corrupts memory",
       .reference = "https://github.com/open-mpi/ompi/issues/1666",
       .occurs_in =
           [](const Shape& shape) {
             const bool locates = shape.op == Op::maxloc || shape.op == Op::minloc;
             return shape.subject->has(Subject::accumulates) && is_padded(shape) &&
                    (has_distant_window(shape) || (locates && shape.unit() > 1));
           },
       .explains = any_symptom,
       .is_fatal = true},
      {.name = "mpi/many-pieces",
       .summary = "a put or get of very many separate pieces stalls, as its time grows with their square",
       .reference = "am_rdma_progress in opal/mca/btl/base/btl_base_am_rdma.c",
       .occurs_in =
           [](const Shape& shape) {
             return !is_before(shape, "5") && has_distant_window(shape) &&
                    !shape.subject->has(Subject::accumulates) && shape.unit() > 1 && shape.count > 60'000;
           },
       .explains = is_hang,
       .is_fatal = true,
       .hangs = true},
      // It shows in a later call, which may be that of the job's next case. What the freed memory holds by
      // then decides between a crash and a hang. A hang is too rare to shorten the job's patience for.
      {.name = "mpi/late-completion",
       .summary =
           "after an access of thousands of separate pieces, a call that follows MPI_Win_free may crash "
           "or hang",
       .reference = "am_rdma_advance in opal/mca/btl/base/btl_base_am_rdma.c",
       .occurs_in =
           [](const Shape& shape) {
             return !is_before(shape, "5") && has_distant_window(shape) &&
                    (is_padded(shape) || shape.unit() > 1) && shape.count > 256;
           },
       .explains = [](const Evidence& evidence) { return is_crash(evidence) || is_hang(evidence); },
       .is_fatal = true},
      {.name = "mpi/idle-rank",
       .summary = "a nonblocking all-to-all in place hangs if only some ranks have nothing to exchange",
       .reference = "nbc_alltoallw_init in ompi/mca/coll/libnbc/nbc_ialltoallw.c",
       .occurs_in =
           [](const Shape& shape) {
             return (shape.is_of("Ialltoallw") || (is_before(shape, "5") && shape.is_of("Ialltoallv"))) &&
                    shape.in_place && shape.has_empty_parts();
           },
       .explains = is_hang,
       .is_fatal = true,
       .hangs = true},
      {.name = "mpi/wide-elements",
       .summary = "a receive with a derived type overruns the stack if a message is cut within a long double "
                  "complex number",
       .reference = "opal_unpack_partial_predefined in opal/datatype/opal_datatype_unpack.c",
       .occurs_in =
           [](const Shape& shape) {
             return is_cut_anywhere(shape) && shape.element->family == Family::complex &&
                    shape.element->size > 16 && shape.receive_layout != &plain_layout();
           },
       .explains = is_crash,
       .is_fatal = true},
      {.name = "mpi/empty-attach",
       .summary = "MPI_Win_detach fails for memory that was attached with a size of 0",
       .reference = "ompi_osc_rdma_attach in ompi/mca/osc/rdma/osc_rdma_dynamic.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.memory == WindowMemory::dynamic && shape.is_tight && shape.count == 0;
           },
       .explains =
           [](const Evidence& evidence) {
             return evidence.symptom == Symptom::error && evidence.place == "MPI_Win_detach";
           },
       .is_fatal = true},
      {.name = "mpi/scatterv-counts",
       .summary = "MPI_Scatterv fails on an intercommunicator if the two sides' datatypes differ in size",
       .reference = "mca_coll_inter_scatterv_inter in ompi/mca/coll/inter/coll_inter_scatterv.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.is_of("MPI_Scatterv") && shape.team == TeamKind::inter &&
                    shape.send_layout->elements() != shape.receive_layout->elements();
           },
       .explains = [](const Evidence& evidence) { return evidence.says("MPI_ERR_TRUNCATE"); },
       .is_fatal = true},
      {.name = "mpi/allreduce-bounds",
       .summary = "MPI_Allreduce overruns its own buffer if the datatype's data does not start at offset 0",
       .reference = "ompi_coll_base_allreduce_intra_ring in ompi/mca/coll/base/coll_base_allreduce.c",
       .occurs_in =
           [](const Shape& shape) { return shape.is_of("MPI_Allreduce") && sums_at_an_offset(shape); },
       .explains = is_crash,
       .is_fatal = true},
      {.name = "mpi/ireduce-bounds",
       .summary =
           "a long MPI_Ireduce overruns its own buffer if the datatype's data does not start at offset 0",
       .reference = "red_sched_chain in ompi/mca/coll/libnbc/nbc_ireduce.c",
       .occurs_in =
           [](const Shape& shape) {
             return shape.subject->name == "MPI_Ireduce" && sums_at_an_offset(shape) &&
                    shape.bytes() >= 64 << 10;
           },
       .explains = is_crash,
       .is_fatal = true},
  };
}

}  // namespace wavebench::mpi::sweep
