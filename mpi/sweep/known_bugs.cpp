#include "mpi/sweep/known_bugs.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "mpi/job.h"
#include "mpi/sweep/layouts.h"

namespace wavebench::mpi::sweep {

bool is_before(const Shape& shape, const char* release) {
  for (const std::string_view name : {"MPICH ", "Open MPI v"}) {
    if (shape.key.library.starts_with(name))
      return strverscmp(std::string(shape.key.library.substr(name.size())).c_str(), release) < 0;
  }
  return true;
}

std::span<const KnownBug> known_bugs() {
  static const std::vector<KnownBug> bugs =
      library_version().starts_with("Open MPI") ? open_mpi_bugs() : mpich_bugs();
  return bugs;
}

const KnownBug* fatal_bug_in(const Shape& shape) {
  const auto found = std::ranges::find_if(
      known_bugs(), [&](const KnownBug& bug) { return bug.is_fatal && bug.applies_to(shape); });
  return found == known_bugs().end() ? nullptr : &*found;
}

bool sums_at_an_offset(const Shape& shape) {
  return shape.op == Op::user_sum && shape.team != TeamKind::inter &&
         std::ranges::min(shape.send_layout->slots) != 0;
}

Value combine_as(std::string_view bug, const Element& element, Op op, const Value& a, const Value& b) {
  if (bug != unsigned_order && bug != offset_order) return element.combine(op, a, b);
  const auto has_top_bit = [&](const Value& value) {
    return value[0] < 0 || value[0] >= std::ldexp(1.0L, 8 * element.size - 1);
  };
  return element.combine(has_top_bit(a) == has_top_bit(b) ? op : op == Op::max ? Op::min : Op::max, a, b);
}

}  // namespace wavebench::mpi::sweep
