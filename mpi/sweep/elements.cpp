#include "mpi/sweep/elements.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/counter_random.h"

namespace wavebench::mpi::sweep {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "the model needs room for any 64-bit integer");

using FieldKind = Field::Kind;

/// An element laid out as a C struct of these fields.
template <class... Fields>
Element element_of(const char* name, MPI_Datatype handle, Family family, bool is_optional = false) {
  Element element{.name = name, .handle = handle, .family = family, .is_optional = is_optional};
  const auto pad_to = [&](int alignment) {
    element.size += (alignment - element.size % alignment) % alignment;
  };
  const auto add = [&](bool is_real, bool is_signed, int size, int alignment) {
    pad_to(alignment);
    const FieldKind integer = is_signed ? FieldKind::signed_integer : FieldKind::unsigned_integer;
    element.fields.push_back({is_real ? FieldKind::real : integer, size, element.size});
    element.size += size;
    element.alignment = std::max(element.alignment, alignment);
  };
  (add(std::is_floating_point_v<Fields>, std::is_signed_v<Fields>, sizeof(Fields), alignof(Fields)), ...);
  pad_to(element.alignment);
  return element;
}

/// Calls `visit` with a zero of the field's type.
void with_type_of(const Field& field, const auto& visit) {
  const auto by_size = [&](auto... zeros) {
    static_cast<void>(
        ((sizeof(zeros) == static_cast<std::size_t>(field.size) && (visit(zeros), true)) || ...));
  };
  if (field.kind == FieldKind::real) return by_size(0.0F, 0.0, 0.0L);
  if (field.kind == FieldKind::signed_integer)
    return by_size(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
  by_size(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
}

/// The bits of the largest whole number that the field holds exactly.
int digits_of(const Field& field) {
  int digits = 0;
  with_type_of(field, [&](auto zero) { digits = std::numeric_limits<decltype(zero)>::digits; });
  return digits;
}

/// A whole number of at most `digits` bits, with a sign if the field has one. Reals are in sixteenths.
long double draw_number(const Field& field, int digits, std::uint64_t bits) {
  const auto magnitude = static_cast<long double>(bits >> (64 - std::min(digits, 64)));
  if (field.kind == FieldKind::unsigned_integer) return magnitude;
  return (std::popcount(bits) % 2 == 0 ? magnitude : 0 - magnitude) /
         (field.kind == FieldKind::real ? 16 : 1);
}

std::uint64_t bits_of(long double value) {
  return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                   : static_cast<std::uint64_t>(value);
}

long double from_bits(const Field& field, std::uint64_t bits) {
  long double value = 0;
  with_type_of(field,
               [&](auto zero) { value = static_cast<long double>(static_cast<decltype(zero)>(bits)); });
  return value;
}

}  // namespace

PredefinedOp predefined(Op op) {
#define WAVEBENCH_OP(name) \
  PredefinedOp { name, #name }
  static const std::array ops{WAVEBENCH_OP(MPI_OP_NULL), WAVEBENCH_OP(MPI_MAX),     WAVEBENCH_OP(MPI_MIN),
                              WAVEBENCH_OP(MPI_SUM),     WAVEBENCH_OP(MPI_PROD),    WAVEBENCH_OP(MPI_LAND),
                              WAVEBENCH_OP(MPI_LOR),     WAVEBENCH_OP(MPI_LXOR),    WAVEBENCH_OP(MPI_BAND),
                              WAVEBENCH_OP(MPI_BOR),     WAVEBENCH_OP(MPI_BXOR),    WAVEBENCH_OP(MPI_MAXLOC),
                              WAVEBENCH_OP(MPI_MINLOC),  WAVEBENCH_OP(MPI_REPLACE), WAVEBENCH_OP(MPI_NO_OP)};
#undef WAVEBENCH_OP
  return ops.at(static_cast<std::size_t>(op));
}

std::span<const Element> all_elements() {
  using enum Family;
#define WAVEBENCH_TYPE(name, family, ...) element_of<__VA_ARGS__>(#name, name, family)
#define WAVEBENCH_OPTIONAL_TYPE(name, family, ...) element_of<__VA_ARGS__>(#name, name, family, true)
  static const std::vector elements{
      WAVEBENCH_TYPE(MPI_DOUBLE, real, double),
      WAVEBENCH_TYPE(MPI_INT, c_integer, int),
      WAVEBENCH_TYPE(MPI_FLOAT, real, float),
      WAVEBENCH_TYPE(MPI_LONG, c_integer, long),
      WAVEBENCH_TYPE(MPI_BYTE, byte, unsigned char),
      WAVEBENCH_TYPE(MPI_CHAR, text, char),
      WAVEBENCH_TYPE(MPI_SIGNED_CHAR, c_integer, signed char),
      WAVEBENCH_TYPE(MPI_UNSIGNED_CHAR, c_integer, unsigned char),
      WAVEBENCH_TYPE(MPI_SHORT, c_integer, short),
      WAVEBENCH_TYPE(MPI_UNSIGNED_SHORT, c_integer, unsigned short),
      WAVEBENCH_TYPE(MPI_UNSIGNED, c_integer, unsigned),
      WAVEBENCH_TYPE(MPI_UNSIGNED_LONG, c_integer, unsigned long),
      WAVEBENCH_TYPE(MPI_LONG_LONG, c_integer, long long),
      WAVEBENCH_TYPE(MPI_UNSIGNED_LONG_LONG, c_integer, unsigned long long),
      WAVEBENCH_TYPE(MPI_INT8_T, c_integer, std::int8_t),
      WAVEBENCH_TYPE(MPI_INT16_T, c_integer, std::int16_t),
      WAVEBENCH_TYPE(MPI_INT32_T, c_integer, std::int32_t),
      WAVEBENCH_TYPE(MPI_INT64_T, c_integer, std::int64_t),
      WAVEBENCH_TYPE(MPI_UINT8_T, c_integer, std::uint8_t),
      WAVEBENCH_TYPE(MPI_UINT16_T, c_integer, std::uint16_t),
      WAVEBENCH_TYPE(MPI_UINT32_T, c_integer, std::uint32_t),
      WAVEBENCH_TYPE(MPI_UINT64_T, c_integer, std::uint64_t),
      WAVEBENCH_TYPE(MPI_AINT, other_integer, MPI_Aint),
      WAVEBENCH_TYPE(MPI_OFFSET, other_integer, MPI_Offset),
      WAVEBENCH_TYPE(MPI_COUNT, other_integer, MPI_Count),
      WAVEBENCH_TYPE(MPI_LONG_DOUBLE, real, long double),
      WAVEBENCH_TYPE(MPI_WCHAR, text, wchar_t),
      WAVEBENCH_TYPE(MPI_C_BOOL, logical, bool),
      WAVEBENCH_TYPE(MPI_C_FLOAT_COMPLEX, complex, float, float),
      WAVEBENCH_TYPE(MPI_C_DOUBLE_COMPLEX, complex, double, double),
      WAVEBENCH_TYPE(MPI_C_LONG_DOUBLE_COMPLEX, complex, long double, long double),
      WAVEBENCH_TYPE(MPI_2INT, pair, int, int),
      WAVEBENCH_TYPE(MPI_SHORT_INT, pair, short, int),
      WAVEBENCH_TYPE(MPI_LONG_INT, pair, long, int),
      WAVEBENCH_TYPE(MPI_FLOAT_INT, pair, float, int),
      WAVEBENCH_TYPE(MPI_DOUBLE_INT, pair, double, int),
      WAVEBENCH_TYPE(MPI_LONG_DOUBLE_INT, pair, long double, int),
      WAVEBENCH_OPTIONAL_TYPE(MPI_CXX_BOOL, logical, bool),
      WAVEBENCH_OPTIONAL_TYPE(MPI_CXX_FLOAT_COMPLEX, complex, float, float),
      WAVEBENCH_OPTIONAL_TYPE(MPI_CXX_DOUBLE_COMPLEX, complex, double, double),
      WAVEBENCH_OPTIONAL_TYPE(MPI_CXX_LONG_DOUBLE_COMPLEX, complex, long double, long double),
      WAVEBENCH_OPTIONAL_TYPE(MPI_CHARACTER, text, char),
      WAVEBENCH_OPTIONAL_TYPE(MPI_INTEGER, other_integer, MPI_Fint),
      WAVEBENCH_OPTIONAL_TYPE(MPI_REAL, real, float),
      WAVEBENCH_OPTIONAL_TYPE(MPI_DOUBLE_PRECISION, real, double),
      WAVEBENCH_OPTIONAL_TYPE(MPI_COMPLEX, complex, float, float),
      WAVEBENCH_OPTIONAL_TYPE(MPI_DOUBLE_COMPLEX, complex, double, double),
      WAVEBENCH_OPTIONAL_TYPE(MPI_2INTEGER, pair, MPI_Fint, MPI_Fint),
      WAVEBENCH_OPTIONAL_TYPE(MPI_2REAL, pair, float, float),
      WAVEBENCH_OPTIONAL_TYPE(MPI_2DOUBLE_PRECISION, pair, double, double),
      element_of<std::int8_t, double, std::int16_t>("record", MPI_DATATYPE_NULL, record)};
#undef WAVEBENCH_TYPE
#undef WAVEBENCH_OPTIONAL_TYPE
  return elements;
}

std::string Field::c_type() const {
  if (kind == Kind::real)
    return size == sizeof(float) ? "float" : size == sizeof(double) ? "double" : "long double";
  return (kind == Kind::signed_integer ? "int" : "uint") + std::to_string(8 * size) + "_t";
}

bool is_logical(Op op) { return op == Op::land || op == Op::lor || op == Op::lxor; }

bool Element::allows(Op op) const {
  using enum Family;
  const bool is_integer = family == c_integer || family == other_integer;
  if (op == Op::max || op == Op::min) return is_integer || family == real;
  if (op == Op::sum || op == Op::prod) return is_integer || family == real || family == complex;
  if (is_logical(op)) return family == c_integer || family == logical;
  if (op == Op::band || op == Op::bor || op == Op::bxor) return is_integer || family == byte;
  if (op == Op::maxloc || op == Op::minloc) return family == pair;
  if (is_users(op)) return std::string_view(name) == "MPI_UINT64_T";
  return op == Op::none || family != record;
}

int Element::data_size() const {
  int bytes = 0;
  for (const Field& field : fields) bytes += field.size;
  return bytes;
}

Value Element::load(const std::byte* from) const {
  Value value{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    with_type_of(fields[i], [&](auto number) {
      std::memcpy(&number, from + fields[i].offset, sizeof(number));
      value[i] = static_cast<long double>(number);
    });
  }
  return value;
}

void Element::store(const Value& value, std::byte* to) const {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    with_type_of(fields[i], [&](auto number) {
      number = static_cast<decltype(number)>(value[i]);
      std::memcpy(to + fields[i].offset, &number, sizeof(number));
    });
  }
}

bool Element::same(Op op, const Value& a, const Value& b) const {
  return is_logical(op) && family != Family::logical ? (a[0] != 0) == (b[0] != 0) : a == b;
}

std::string Element::text(const Value& value, bool as_literal) const {
  std::string text;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    std::array<char, 64> digits{};
    const bool is_real = fields[i].kind == FieldKind::real;
    const bool is_wide = is_real && fields[i].size > static_cast<int>(sizeof(double));
    const auto written =
        !is_real  ? std::to_chars(digits.begin(), digits.end(), value[i], std::chars_format::fixed)
        : is_wide ? std::to_chars(digits.begin(), digits.end(), value[i], std::chars_format::scientific)
                  : std::to_chars(digits.begin(), digits.end(), static_cast<double>(value[i]));
    text.append(i == 0 ? "" : ", ").append(digits.data(), written.ptr);
    if (as_literal && is_wide) text += 'L';
    if (as_literal && !is_real && value[i] >= 0x1p63L) text += 'u';
  }
  return fields.size() == 1 ? text : '{' + text + '}';
}

// Where all contributors together would overflow, or would always give the same result, two of them are
// active at each place, and the others give the operation's identity.
Value Element::operand(Op op, std::uint64_t own_bits, std::uint64_t place_bits, int index, int count) const {
  const CounterRandom random(own_bits, RandomStream::signal);
  const bool is_active =
      (place_bits % 65521 + static_cast<unsigned>(index)) % static_cast<unsigned>(count) < 2;
  Value value{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    const std::uint64_t bits = random.bits(static_cast<std::int64_t>(i));
    const int digits = family == Family::logical ? 1 : digits_of(field);
    const auto draw = [&](int most) { return draw_number(field, most, bits); };
    if (op == Op::sum) {
      const int share = digits - static_cast<int>(std::bit_width(static_cast<unsigned>(count - 1)));
      value[i] = share > 1 ? draw(share) : is_active ? draw(digits - 1) : 0;
    } else if (op == Op::prod) {
      value[i] = is_active ? draw((digits - 1) / 2) : i == 0 ? 1 : 0;
    } else if (is_logical(op)) {
      const bool is_true = is_active || op == Op::lxor ? (bits & 1) != 0 : op == Op::land;
      value[i] = !is_true ? 0 : draw(digits) != 0 ? draw(digits) : 1;
    } else if ((op == Op::band || op == Op::bor) && !is_active) {
      value[i] = from_bits(field, op == Op::band ? ~std::uint64_t{0} : 0);
    } else if (op == Op::maxloc || op == Op::minloc) {
      const bool ties = i == 0 && place_bits % 3 == 0;
      value[i] = i == 1 ? static_cast<long double>(bits % 1000)
                 : ties ? draw_number(field, digits, place_bits)
                        : draw(digits);
    } else {
      value[i] = op == Op::user_ordered ? from_bits(field, bits | std::uint64_t{1} << 32) : draw(digits);
    }
  }
  return value;
}

Value Element::combine(Op op, const Value& a, const Value& b) const {
  const auto truth = [](bool is_true) { return Value{is_true ? 1.0L : 0.0L}; };
  const auto pattern = [&](std::uint64_t bits) { return Value{from_bits(fields[0], bits)}; };
  switch (op) {
    case Op::max:
      return std::max(a, b);
    case Op::min:
    case Op::minloc:
      return std::min(a, b);
    case Op::maxloc:
      return a[0] == b[0] ? std::min(a, b) : std::max(a, b);
    case Op::sum:
      return {a[0] + b[0], a[1] + b[1]};
    case Op::prod:
      return {a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]};
    case Op::land:
      return truth(a[0] != 0 && b[0] != 0);
    case Op::lor:
      return truth(a[0] != 0 || b[0] != 0);
    case Op::lxor:
      return truth((a[0] != 0) != (b[0] != 0));
    case Op::band:
      return pattern(bits_of(a[0]) & bits_of(b[0]));
    case Op::bor:
      return pattern(bits_of(a[0]) | bits_of(b[0]));
    case Op::bxor:
      return pattern(bits_of(a[0]) ^ bits_of(b[0]));
    case Op::user_sum:
    case Op::user_ordered:
      return pattern(apply_user_op(op, bits_of(a[0]), bits_of(b[0])));
    case Op::no_op:
      return a;
    case Op::none:
    case Op::replace:
      break;
  }
  return b;
}

// The ordered operation composes the maps x -> high * x + low, modulo 2^32.
std::uint64_t apply_user_op(Op op, std::uint64_t a, std::uint64_t b) {
  return op == Op::user_sum ? a + b
                            : (a >> 32) * (b >> 32) << 32 | static_cast<std::uint32_t>(a * (b >> 32) + b);
}

const char* user_op_in_c(Op op) {
  return op == Op::user_sum ? "a + b" : "(a >> 32) * (b >> 32) << 32 | (uint32_t)(a * (b >> 32) + b)";
}

}  // namespace wavebench::mpi::sweep
