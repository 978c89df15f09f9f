#include "mpi/sweep/script.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "core/text.h"
#include "mpi/sweep/known_bugs.h"
#include "mpi/watchdog.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr std::array periods{13, 17, 19, 23, 29, 31};
constexpr int pause_microseconds = 2000;

// MPI gives a user's operation no argument of its own.
const Shape* users_shape = nullptr;

void users_function(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
  const Layout& layout = *users_shape->send_layout;
  for (std::int64_t item = 0; item < *count; ++item) {
    for (const int slot : layout.slots) {
      // A library's own buffers may be unaligned.
      const std::int64_t offset = (item * layout.extent + slot) * 8;
      std::uint64_t a = 0;
      std::uint64_t b = 0;
      std::memcpy(&a, static_cast<char*>(in) + offset, sizeof(a));
      std::memcpy(&b, static_cast<char*>(in_out) + offset, sizeof(b));
      b = apply_user_op(users_shape->op, a, b);
      std::memcpy(static_cast<char*>(in_out) + offset, &b, sizeof(b));
    }
  }
}

template <class T>
std::vector<Arg<T>> as_arguments(const std::vector<T>& numbers) {
  std::vector<Arg<T>> items;
  items.reserve(numbers.size());
  for (const T number : numbers) items.push_back({number, std::to_string(number)});
  return items;
}

}  // namespace

Script::Script(const Shape& shape, int rank, Purpose purpose)
    : shape_(shape),
      rank_(rank),
      is_live_(purpose == Purpose::run),
      lists_data_(purpose == Purpose::program) {}

void Script::perform() {
  if (shape_.shift != 0)
    note("the buffers start at byte " + std::to_string(shape_.shift) + " of a cache line");
  shape_.subject->body(*this);
  for (; !endings_.empty(); endings_.pop_back()) endings_.back()();
  free_types();
}

Arg<const char*> Script::file_name(int owner) {
  std::string& name = *keep<std::string>(1);
  name = "sweep-" + std::to_string(shape_.key.position) + '-' + std::to_string(owner) + ".tmp";
  return {name.c_str(), '"' + name + '"'};
}

bool Script::begin_call(const char* function, std::initializer_list<std::string> arguments,
                        const std::string& flag) {
  std::string call = function + ('(' + join(arguments, ", ") + ')');
  lines_.push_back({flag.empty() ? call + ';' : "do " + call + "; while (!" + flag + ");", function, call});
  if (is_live_) Watchdog::at(function, stage_within(shape_.key.position));
  return is_live_;
}

void Script::end_call(int code) const {
  if (code == MPI_SUCCESS) return;
  // The class's text is one line, and names no address.
  int error_class = MPI_ERR_UNKNOWN;
  PMPI_Error_class(code, &error_class);
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  PMPI_Error_string(error_class, text.data(), &length);
  Watchdog::give_up(std::string(trim(text.data())));
}

void Script::finish(const Variable<MPI_Request>& request, const Arg<MPI_Status*>& status) {
  if (shape_.frees_early && !own_types_.empty()) {
    note("the types are freed before the request is complete");
    free_types();
  }
  if (!shape_.adds("test", 4)) return call(WAVEBENCH_FN(MPI_Wait), request.out(), status);
  const Variable<int> done = integer("done");
  call_until(done, WAVEBENCH_FN(MPI_Test), request.out(), done.out(), status);
}

void Script::step(std::string c_text, const std::function<void()>& action) {
  lines_.push_back({std::move(c_text)});
  if (is_live_) action();
}

void Script::pause() {
  step("poll(NULL, 0, " + std::to_string(pause_microseconds / 1000) + ");",
       [] { std::this_thread::sleep_for(std::chrono::microseconds(pause_microseconds)); });
}

std::string Script::unique_name(const std::string& name) {
  const int uses = ++names_[name];
  return uses == 1 ? name : name + std::to_string(uses);
}

std::string Script::array_text(const char* c_type, const std::string& items, const std::string& name) {
  const std::string list = '{' + (items.empty() ? "0" : items) + '}';
  if (name.empty()) return std::string("(") + c_type + "[])" + list;
  std::string own_name = unique_name(name);
  lines_.push_back({std::string(c_type) + ' ' + own_name + "[] = " + list + ';'});
  return own_name;
}

Arg<int*> Script::ints(const std::vector<int>& numbers) { return array("int", as_arguments(numbers)); }

Arg<MPI_Aint*> Script::addresses(const std::vector<MPI_Aint>& numbers) {
  return array("MPI_Aint", as_arguments(numbers));
}

Variable<MPI_Datatype> Script::new_type(const std::string& name) {
  return own_types_.emplace_back(variable<MPI_Datatype>("MPI_Datatype", name));
}

void Script::free_types() {
  for (const Variable<MPI_Datatype>& own : own_types_) call(WAVEBENCH_FN(MPI_Type_free), own.out());
  own_types_.clear();
  types_.clear();
}

TypeArg Script::type(const Layout& layout) {
  const Element& element = *shape_.element;
  if (layout.build == nullptr && element.family != Family::record) return {element.handle, element.name};
  if (const auto found = types_.find(&layout); found != types_.end()) return found->second;
  const Variable<MPI_Datatype> made =
      new_type((layout.build != nullptr ? layout.name : "record") + std::string("_type"));
  if (layout.build != nullptr) {
    layout.build(*this, type(plain_layout()), element.size, made.out());
  } else {
    std::vector<MPI_Aint> offsets;
    offsets.reserve(element.fields.size());
    for (const Field& field : element.fields) offsets.push_back(field.offset);
    const auto members =
        types({WAVEBENCH_CONSTANT(MPI_Datatype, MPI_INT8_T), WAVEBENCH_CONSTANT(MPI_Datatype, MPI_DOUBLE),
               WAVEBENCH_CONSTANT(MPI_Datatype, MPI_INT16_T)});
    call(WAVEBENCH_FN(MPI_Type_create_struct), 3, ints({1, 1, 1}), addresses(offsets), members, made.out());
  }
  call(WAVEBENCH_FN(MPI_Type_commit), made.out());
  return types_[&layout] = made.get();
}

Arg<MPI_Op> Script::operation() {
  if (!is_users(shape_.op)) return {predefined(shape_.op).handle, predefined(shape_.op).name};
  users_shape = &shape_;
  const Variable<MPI_Op> own = variable<MPI_Op>("MPI_Op", "user_op");
  call(WAVEBENCH_FN(MPI_Op_create), Arg<MPI_User_function*>{users_function, "combine"},
       shape_.op == Op::user_sum ? 1 : 0, own.out());
  at_end([this, own] { call(WAVEBENCH_FN(MPI_Op_free), own.out()); });
  return own.get();
}

Buffer& Script::buffer(const std::string& name, std::int64_t slots) {
  // It is no NaN in any type, and differs between neighbours, so that a gap which was sent along shows.
  const int junk = 0x81 + (rank_ * 5 + static_cast<int>(buffers_.size())) % 100;
  Buffer& made = buffers_.emplace_back(unique_name(name), *shape_.element, slots, shape_.shift,
                                       static_cast<std::byte>(junk), is_live_);
  checked_.push_back(&made);
  lines_.push_back({"char *" + made.name() + " = buffer(\"" + made.name() + "\", " + std::to_string(slots) +
                    ", " + std::to_string(shape_.shift) + ", " + std::to_string(junk) + ");"});
  return made;
}

Region Script::region(const std::string& name, const Layout& layout, std::int64_t elements) {
  Region made{.layout = &layout, .elements = elements};
  made.buffer = &buffer(name, made.slots());
  return made;
}

Values Script::operand(int group, int count, int index, int part) const {
  const CounterRandom places(shape_.random.bits(group), RandomStream::signal, part);
  const CounterRandom own(places.bits(-1), RandomStream::signal, index);
  Values values(
      static_cast<std::size_t>(periods[static_cast<std::size_t>(shape_.pick("period", periods.size()))]));
  for (std::int64_t place = 0; Value & value : values) {
    value = shape_.element->operand(shape_.op, own.bits(place), places.bits(place), index, count);
    ++place;
  }
  return values;
}

Values Script::reduction(int group, int count, int used) const {
  Values total = operand(group, count, 0);
  for (int index = 1; index < used; ++index) {
    std::ranges::transform(total, operand(group, count, index), total.begin(),
                           [&](const Value& a, const Value& b) {
                             return combine_as(imitated_, *shape_.element, shape_.op, a, b);
                           });
  }
  return total;
}

void Script::write_values(const char* verb, const Region& region, const Values& values) {
  if (!lists_data_ || region.elements == 0) return;
  std::vector<std::string> literals;
  for (const Value& value :
       std::span(values).first(std::min(values.size(), static_cast<std::size_t>(region.elements))))
    literals.push_back(shape_.element->text(value, true));
  lines_.push_back({std::string(verb) + '(' + region.buffer->name() + ", " + std::to_string(region.first) +
                    ", " + std::to_string(region.elements) + ", " + region.layout->name + "_layout, " +
                    std::to_string(region.spread) + ", " + join(literals, ", ") + ");"});
}

void Script::fill(const Region& region, const Values& values) {
  write_values("FILL", region, values);
  if (!is_live_) return;
  region.buffer->write(region, values);
  region.buffer->expect(region, values);
}

void Script::expect(const Region& region, const Values& values) {
  write_values("EXPECT", region, values);
  if (is_live_) region.buffer->expect(region, values);
}

void Script::ignore(Buffer& buffer) {
  step("ignore(" + buffer.name() + ");", [&] { buffer.accept(); });
}

void Script::verify(const std::function<void()>& model, std::vector<Buffer*> buffers) {
  if (buffers.empty()) buffers = checked_;
  const auto compare_buffers = [&]() -> std::optional<Mismatch> {
    for (const Buffer* buffer : buffers) {
      if (std::optional<Mismatch> found = buffer->compare(shape_.op)) return found;
    }
    return std::nullopt;
  };
  if (model) model();
  for (const Buffer* buffer : buffers) {
    if (lists_data_) lines_.push_back({"check(" + buffer->name() + ");"});
  }
  if (!is_live_ || (mismatch_ && mismatch_->known_bug.empty())) return;
  std::optional<Mismatch> found = compare_buffers();
  if (!found) return;
  std::optional<Mismatch> unexplained;
  for (const KnownBug& bug : known_bugs()) {
    if (!bug.applies_to(shape_)) continue;
    imitated_ = bug.name;
    if (model) model();
    if (bug.explains != nullptr) {
      if (bug.explains({.place = found->what, .text = found->actual})) found->known_bug = bug.name;
    } else if (const std::optional<Mismatch> rest = compare_buffers(); !rest) {
      found->known_bug = bug.name;
    } else if (rest->slot > found->slot) {
      unexplained = rest;
      unexplained->follows = bug.name;
    }
    if (!found->known_bug.empty()) break;
  }
  if (unexplained && found->known_bug.empty()) found = unexplained;
  imitated_ = {};
  if (!mismatch_ || found->known_bug.empty()) mismatch_ = found;
}

void Script::require_number(const std::string& what, long long actual, const std::string& expected_text,
                            long long expected) {
  lines_.push_back({"REQUIRE(" + what + ", " + expected_text + ");"});
  if (!is_live_ || actual == expected || mismatch_) return;
  mismatch_ = {what, std::to_string(actual), expected_text};
  for (const KnownBug& bug : known_bugs()) {
    if (bug.explains != nullptr && bug.applies_to(shape_) &&
        bug.explains({.place = what, .text = mismatch_->actual}))
      mismatch_->known_bug = bug.name;
  }
}

}  // namespace wavebench::mpi::sweep
