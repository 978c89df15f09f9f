#include "mpi/sweep/known_bugs.h"

#include <algorithm>
#include <cmath>

#include "mpi/job.h"

namespace wavebench::mpi::sweep {

std::span<const KnownBug> known_bugs() {
  static const std::vector<KnownBug> bugs = [] {
    std::vector<KnownBug> all = library_version().starts_with("Open MPI") ? open_mpi_bugs() : mpich_bugs();
    all.insert(
        all.begin(),
        {{.name = unsigned_order,
          .summary = "MPI_MAX and MPI_MIN mistake whether an integer type has a sign",
          .reference = "https://github.com/pmodels/mpich/pull/6085",
          .occurs_in =
              [](const Shape& shape) {
                return (shape.op == Op::max || shape.op == Op::min) &&
                       shape.element->fields[0].kind == Field::Kind::unsigned_integer;
              }},
         {.name = swapped_neighbours,
          .summary = "a neighbourhood all-to-all swaps the two blocks of a periodic dimension of size 1 or 2",
          .reference = "https://github.com/pmodels/mpich/pull/5777",
          .occurs_in = [](const Shape& shape) {
            return shape.is_of("eighbor_alltoall") && shape.topology == Topology::grid;
          }}});
    return all;
  }();
  return bugs;
}

const KnownBug* fatal_bug_in(const Shape& shape) {
  const auto found = std::ranges::find_if(
      known_bugs(), [&](const KnownBug& bug) { return bug.is_fatal && bug.occurs_in(shape); });
  return found == known_bugs().end() ? nullptr : &*found;
}

Value combine_as(std::string_view bug, const Element& element, Op op, const Value& a, const Value& b) {
  if (bug != unsigned_order) return element.combine(op, a, b);
  const auto has_top_bit = [&](const Value& value) {
    return value[0] < 0 || value[0] >= std::ldexp(1.0L, 8 * element.size - 1);
  };
  return element.combine(has_top_bit(a) == has_top_bit(b) ? op : op == Op::max ? Op::min : Op::max, a, b);
}

}  // namespace wavebench::mpi::sweep
