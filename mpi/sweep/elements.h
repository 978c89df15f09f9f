// MPI's predefined datatypes and operations, and the sweep's own model of them. The model holds every number
// in a long double, and its data is chosen so that a reduction is exact in any order and never overflows.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavebench::mpi::sweep {

enum class Op {
  none,  ///< The data is only moved.
  max,
  min,
  sum,
  prod,
  land,
  lor,
  lxor,
  band,
  bor,
  bxor,
  maxloc,
  minloc,
  replace,
  no_op,
  user_sum,     ///< The two operations of MPI_Op_create work on MPI_UINT64_T.
  user_ordered  ///< It does not commute.
};

struct PredefinedOp {
  MPI_Op handle;
  const char* name;
};
PredefinedOp predefined(Op op);

/// The groups by which the standard says which operations a type allows.
enum class Family { c_integer, other_integer, real, complex, logical, byte, pair, text, record };

struct Field {
  enum class Kind { signed_integer, unsigned_integer, real };
  Kind kind = Kind::real;
  int size = 0;
  int offset = 0;

  std::string c_type() const;
};

/// One number for each field of an element.
using Value = std::array<long double, 3>;

struct Element {
  const char* name = "";
  MPI_Datatype handle = MPI_DATATYPE_NULL;  ///< A record has none: each case builds it as a struct.
  Family family = Family::text;
  std::vector<Field> fields{};
  int size = 0;  ///< With padding.
  int alignment = 0;
  bool is_optional = false;  ///< A library without Fortran or C++ may lack it.

  bool allows(Op op) const;
  /// The bytes of its fields.
  int data_size() const;
  Value load(const std::byte* from) const;
  void store(const Value& value, std::byte* to) const;
  /// Under a logical operation, all true values are the same.
  bool same(Op op, const Value& a, const Value& b) const;
  /// With `as_literal`, it is valid C.
  std::string text(const Value& value, bool as_literal = false) const;

  /// What contributor `index` of `count` gives to a reduction. All of them pass the same `place_bits`.
  Value operand(Op op, std::uint64_t own_bits, std::uint64_t place_bits, int index, int count) const;
  /// `a` comes from the lower rank.
  Value combine(Op op, const Value& a, const Value& b) const;
};

/// The types that programs use most come first.
std::span<const Element> all_elements();
inline constexpr int common_elements = 6;

bool is_logical(Op op);
inline bool is_users(Op op) { return op == Op::user_sum || op == Op::user_ordered; }

/// One of the two user-defined operations, and the same as a C expression in `a` and `b`.
std::uint64_t apply_user_op(Op op, std::uint64_t a, std::uint64_t b);
const char* user_op_in_c(Op op);

}  // namespace wavebench::mpi::sweep
