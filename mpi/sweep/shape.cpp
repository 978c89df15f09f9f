#include "mpi/sweep/shape.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "mpi/sweep/layouts.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr std::int64_t kibibyte = 1024;
// All the parts of one buffer together.
constexpr std::int64_t largest_buffer = 16 * kibibyte * kibibyte;
constexpr std::int64_t most_costly_pieces = 4096;

struct TypedOp {
  const Element* element;
  Op op;
};

std::vector<TypedOp> typed_ops(const Subject& subject) {
  std::vector<TypedOp> all;
  for (const Element& element : all_elements()) {
    for (int number = 0; number <= static_cast<int>(Op::user_ordered); ++number) {
      const auto op = static_cast<Op>(number);
      const bool suits = op == Op::none      ? !subject.has(Subject::reduces | Subject::accumulates)
                         : op == Op::replace ? subject.has(Subject::accumulates)
                         : op == Op::no_op   ? subject.has(Subject::fetches)
                         : is_users(op)      ? subject.has(Subject::reduces)
                                             : subject.has(Subject::reduces | Subject::accumulates);
      if (!(subject.has(Subject::sums) ? op == Op::sum : suits) || !element.allows(op)) continue;
      if (subject.has(Subject::compares) && !element.allows(Op::band) && !element.allows(Op::land)) continue;
      // A file has no padding, so the model's picture of it must have none. Opening one is slow, and only
      // the size of its elements matters, so one rare type of each size will do.
      const auto has_same_size = [&](const TypedOp& other) { return other.element->size == element.size; };
      const bool is_rare = &element >= &all_elements()[common_elements];
      if (subject.has(Subject::file) &&
          (element.data_size() != element.size || (is_rare && std::ranges::any_of(all, has_same_size))))
        continue;
      all.push_back({&element, op});
    }
  }
  return all;
}

/// What is fixed in a case. The rest is drawn.
struct Outline {
  int typed_op = -1;
  std::int64_t least_bytes = 0;
  std::int64_t most_bytes = 0;
  int extra_elements = 0;
  int layout = -1;
  int roles = -1;  ///< Bit 0 is MPI_IN_PLACE, and bit 1 a root other than 0.
  bool is_plain = false;
};

/// Libraries change protocol or algorithm at a power of two, or between two of them.
void add_size_outlines(std::vector<Outline>& all, int roles, bool has_switches) {
  const auto add = [&](std::int64_t bytes, int extra) {
    for (int role = 0; role < roles; ++role)
      all.push_back({.least_bytes = bytes, .most_bytes = bytes, .extra_elements = extra, .roles = role});
  };
  for (int elements = 0; elements < 4; ++elements) add(0, elements);
  for (std::int64_t bytes = 32; bytes <= kibibyte * kibibyte; bytes *= 2) {
    for (int extra = has_switches && bytes <= 64 * kibibyte ? -1 : 1; extra <= 1; ++extra) add(bytes, extra);
  }
  constexpr std::int64_t largest = 4 * kibibyte * kibibyte;
  all.push_back({.least_bytes = largest, .most_bytes = largest, .extra_elements = 1, .is_plain = true});
}

std::vector<Outline> outlines_of(const Subject& subject, int typed_ops) {
  std::vector<Outline> all;
  const auto add_each_type = [&](std::int64_t least, std::int64_t most, bool is_plain) {
    for (int index = 0; index < typed_ops; ++index)
      all.push_back({.typed_op = index, .least_bytes = least, .most_bytes = most, .is_plain = is_plain});
  };
  const bool is_costly = subject.has(Subject::window | Subject::file);
  if (!subject.has(Subject::brief)) add_each_type(8, 256, true);
  if (!subject.has(Subject::brief | Subject::one_element)) {
    if (!is_costly) add_each_type(256, 40 * kibibyte, false);
    if (!is_costly) add_each_type(65 * kibibyte, 160 * kibibyte, true);
    add_size_outlines(all,
                      is_costly                        ? 1
                      : subject.has(Subject::in_place) ? 4
                                                       : 2,
                      !subject.has(Subject::file));
    for (int layout = 1; layout < std::ssize(all_layouts()); ++layout) {
      all.push_back({.least_bytes = 64, .most_bytes = kibibyte, .layout = layout, .is_plain = true});
      all.push_back({.least_bytes = 8 * kibibyte, .most_bytes = 160 * kibibyte, .layout = layout});
    }
  }
  all.insert(all.end(), is_costly ? 36 : 100, {.least_bytes = 1, .most_bytes = 64 * kibibyte});
  return all;
}

struct Chapter {
  Subject subject;
  std::vector<TypedOp> typed_ops;
  std::vector<Outline> outlines;
  std::int64_t end;  ///< The position after its last case.
};

const std::vector<Chapter>& chapters() {
  static const std::vector<Chapter> all = [] {
    std::vector<Chapter> list;
    std::int64_t end = 0;
    for (const auto cases :
         {message_cases, collective_cases, reduction_cases, neighbour_cases, window_cases, file_cases}) {
      for (const Subject& subject : cases()) {
        const std::vector<TypedOp> ops = typed_ops(subject);
        const std::vector<Outline> outlines = outlines_of(subject, static_cast<int>(ops.size()));
        end += std::ssize(outlines);
        list.push_back({subject, ops, outlines, end});
      }
    }
    return list;
  }();
  return all;
}

/// With the case's number in it.
std::pair<const Chapter&, std::int64_t> find_chapter(const CaseKey& key) {
  const std::int64_t position = key.position % cases_in_a_pass();
  const Chapter& chapter = *std::ranges::upper_bound(chapters(), position, {}, &Chapter::end);
  return {chapter, position - chapter.end + std::ssize(chapter.outlines)};
}

/// Half of the cases that leave it open get a common type, and half of those a sum.
TypedOp choose_typed_op(const Shape& shape, const Chapter& chapter, const Outline& outline) {
  if (outline.typed_op >= 0) return chapter.typed_ops[static_cast<std::size_t>(outline.typed_op)];
  const bool needs_users =
      shape.subject->has(Subject::reduces) && (outline.layout > 0 || shape.adds("user", 5));
  const int preference =
      outline.most_bytes > 256 * kibibyte ? 2 + shape.pick("sum", 2) : shape.pick("common", 4);
  const auto is_out = [&](const TypedOp& choice) {
    if (needs_users) return !is_users(choice.op);
    const bool is_common = choice.element < &all_elements()[common_elements];
    return (preference >= 2 && !is_common) ||
           (preference == 3 && choice.op != Op::sum && choice.op != Op::none);
  };
  const auto choices = std::ssize(chapter.typed_ops) - std::ranges::count_if(chapter.typed_ops, is_out);
  int left = shape.pick("type", static_cast<int>(choices));
  return *std::ranges::find_if(chapter.typed_ops,
                               [&](const TypedOp& choice) { return !is_out(choice) && left-- == 0; });
}

void choose_layouts(Shape& shape, const Outline& outline) {
  const std::span<const Layout> layouts = all_layouts();
  const auto draw = [&](const char* purpose) {
    const bool is_derived = outline.most_bytes <= 256 * kibibyte && shape.adds(purpose, 4);
    return is_derived ? shape.pick(purpose, static_cast<int>(layouts.size()), 1) : 0;
  };
  std::array chosen{outline.layout > 0 ? outline.layout : draw("send layout"), draw("receive layout")};
  // The standard defines the predefined operations on predefined types only.
  if (shape.subject->has(Subject::reduces)) chosen.fill(is_users(shape.op) ? chosen[0] : 0);
  if (shape.subject->has(Subject::one_element)) chosen.fill(0);
  if (shape.pick("layout's side", 2) == 1) std::swap(chosen[0], chosen[1]);
  shape.send_layout = &layouts[static_cast<std::size_t>(chosen[0])];
  shape.receive_layout = &layouts[static_cast<std::size_t>(chosen[1])];
}

void choose_count(Shape& shape, const Outline& outline) {
  auto bytes = static_cast<double>(outline.least_bytes);
  if (outline.most_bytes > outline.least_bytes)
    bytes *= std::pow(static_cast<double>(outline.most_bytes) / bytes, shape.pick("size", 1000) / 1000.0);
  if (shape.subject->has(Subject::has_parts) && shape.team != TeamKind::small_groups)
    bytes = std::min(bytes, static_cast<double>(largest_buffer) / shape.key.ranks);
  std::int64_t elements = std::llround(std::ceil(bytes / shape.element->size)) + outline.extra_elements;
  // A library may spend a system call, or a round trip, on each piece of a derived type.
  if (shape.unit() > 1 && shape.subject->has(Subject::file | Subject::accumulates))
    elements = std::min(elements, most_costly_pieces);
  shape.count = (elements + shape.unit() - 1) / shape.unit() * shape.unit();
  if (shape.subject->has(Subject::one_element)) shape.count = 1;
}

void choose_window(Shape& shape, std::int64_t index) {
  // In turn, so that every kind of memory meets every kind of epoch.
  constexpr int memories = static_cast<int>(WindowMemory::shared) + 1;
  const int first =
      static_cast<int>(shape.subject->has(Subject::passive) ? Epoch::exclusive_lock : Epoch::fence);
  const int epochs = static_cast<int>(Epoch::flush_local_all) + 1 - first;
  index += static_cast<std::int64_t>(seed_of(shape.key) % 997);
  shape.memory = static_cast<WindowMemory>(index % memories);
  shape.epoch = static_cast<Epoch>(first + index / memories % epochs);
  shape.is_tight = shape.receive_layout == &plain_layout() && shape.adds("tight", 3);
  if (shape.subject->has(Subject::shares)) shape.memory = WindowMemory::shared;
  if (shape.memory != WindowMemory::shared || shape.key.nodes == 1) return;
  if (shape.subject->has(Subject::shares)) {
    shape.team = TeamKind::self;
  } else {
    shape.memory = WindowMemory::allocate;
  }
}

}  // namespace

std::vector<Subject> with_immediate_forms(const std::vector<Subject>& blocking) {
  constexpr std::size_t initial = std::string_view("MPI_").size();
  std::vector<Subject> all;
  for (const Subject& subject : blocking) {
    all.push_back(subject);
    all.push_back({"MPI_I" + lower_case(subject.name.substr(initial)), subject.body, subject.traits});
  }
  return all;
}

int Shape::unit() const { return std::max(send_layout->elements(), receive_layout->elements()); }

int Shape::pick(std::string_view purpose, int limit, std::int64_t index) const {
  std::uint64_t salt = 0;
  for (const char letter : purpose) salt = salt * 131 + static_cast<unsigned char>(letter);
  const CounterRandom own(random.bits(static_cast<std::int64_t>(salt)), RandomStream::positions);
  return static_cast<int>(own.bits(index) % static_cast<std::uint64_t>(limit));
}

std::int64_t cases_in_a_pass() { return chapters().back().end; }

std::string function_of(const CaseKey& key) { return find_chapter(key).first.subject.name; }

std::string name_of(const CaseKey& key) {
  return function_of(key) + '/' + std::to_string(10000 + find_chapter(key).second).substr(1);
}

bool has_case_named(const std::string& text) {
  for (CaseKey key; key.position < cases_in_a_pass(); ++key.position) {
    if (name_of(key).find(text) != std::string::npos) return true;
  }
  return false;
}

Shape shape_of(const CaseKey& key) {
  const auto [chapter, index] = find_chapter(key);
  const Outline& outline = chapter.outlines[static_cast<std::size_t>(index)];
  const Subject& subject = chapter.subject;

  Shape shape{.subject = &subject,
              .key = key,

              .random = {seed_of(key), RandomStream::positions, key.position % cases_in_a_pass()},
              .is_plain = outline.is_plain};
  const TypedOp typed_op = choose_typed_op(shape, chapter, outline);
  shape.element = typed_op.element;
  shape.op = typed_op.op;
  choose_layouts(shape, outline);

  const int roles = outline.roles >= 0 ? outline.roles : shape.pick("roles", 4);
  shape.in_place = subject.has(Subject::in_place) && (roles & 1) != 0;
  shape.has_first_root = (roles & (subject.has(Subject::in_place) ? 2 : 1)) == 0;
  if (shape.adds("team", 3)) {
    const bool may_be_inter = subject.has(Subject::inter) && !shape.in_place && key.ranks > 1;
    // Each size must be tried between ranks.
    const bool may_be_alone = outline.roles < 0;
    shape.team = static_cast<TeamKind>(1 + shape.pick("team kind", may_be_alone ? 4 : 3));
    if (may_be_inter && shape.pick("inter", 2) == 0) shape.team = TeamKind::inter;
  }
  choose_count(shape, outline);
  // Arithmetic may rely on a type's own alignment, but a copy may not.
  const bool computes = shape.op != Op::none || subject.has(Subject::compares);
  if (shape.adds("shift", 3))
    shape.shift = (1 + 2 * shape.pick("shift size", 2)) * (computes ? shape.element->alignment : 1);
  shape.frees_early =
      (shape.unit() > 1 || shape.element->family == Family::record || subject.has(Subject::file)) &&
      shape.adds("early free", 4);
  shape.topology =
      static_cast<Topology>(std::min(shape.pick("topology", 6), static_cast<int>(Topology::grid)));
  if (subject.has(Subject::window)) choose_window(shape, index);
  return shape;
}

}  // namespace wavebench::mpi::sweep
