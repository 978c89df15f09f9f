// One rank's part in one case. A case's body makes its calls through a Script, which writes each down as a
// line of C. A live script also makes the call. So the same body runs the case, describes a fault, and writes
// the program that reproduces it. A body must therefore never branch on what the library answered.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "mpi/sweep/arguments.h"
#include "mpi/sweep/buffers.h"
#include "mpi/sweep/shape.h"

namespace wavebench::mpi::sweep {

struct Line {
  std::string text{};
  const char* function = nullptr;  ///< If the line is an MPI call.
  std::string call{};
};

class Script {
 public:
  enum class Purpose {
    run,
    outline,  ///< Only the calls are written down.
    program   ///< The data is too.
  };

  Script(const Shape& shape, int rank, Purpose purpose);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  /// Runs the body of the shape's subject, and frees what that has made.
  void perform();

  const Shape& shape() const { return shape_; }
  int rank() const { return rank_; }
  int ranks() const { return shape_.key.ranks; }
  bool is_live() const { return is_live_; }
  bool is_about(std::string_view function) const { return shape_.subject->name == function; }
  /// A file that no other case uses, and that the ranks which give the same `owner` share.
  Arg<const char*> file_name(int owner);

  const std::vector<Line>& lines() const { return lines_; }
  const std::vector<std::string>& notes() const { return notes_; }
  const std::optional<Mismatch>& mismatch() const { return mismatch_; }

  // Calls. An error code ends the job, since the other ranks would wait for ever.

  template <class Pointer, class... Arguments>
  void call(Function<Pointer> function, const Arguments&... arguments) {
    if (begin_call(function.name, {text_of(arguments)...}))
      end_call(function.pointer(value_of(arguments)...));
  }
  /// Repeats the call until it sets `flag`.
  template <class Pointer, class... Arguments>
  void call_until(const Variable<int>& flag, Function<Pointer> function, const Arguments&... arguments) {
    if (!begin_call(function.name, {text_of(arguments)...}, flag.name)) return;
    do {
      end_call(function.pointer(value_of(arguments)...));
    } while (*flag.place == 0);
  }
  /// Calls whichever of the two the case is about, and waits for it.
  template <class Blocking, class Immediate, class... Arguments>
  void call_either(Blocking blocking, Immediate immediate, const Arguments&... arguments) {
    if (!is_about(immediate.name)) return call(blocking, arguments...);
    const Variable<MPI_Request> request = new_request();
    call(immediate, arguments..., request.out());
    finish(request);
  }
  /// Waits or tests until the request is complete. It may first free the case's types, as MPI allows.
  void finish(const Variable<MPI_Request>& request, const Arg<MPI_Status*>& status = no_status());
  /// A step that is not MPI's.
  void step(std::string c_text, const std::function<void()>& action);
  /// Long enough for a rank that should be held back to get ahead.
  void pause();
  /// Steps for the end of the case, in reverse order.
  void at_end(std::function<void()> steps) { endings_.push_back(std::move(steps)); }
  /// A circumstance that a fault's description should give.
  void note(std::string text) { notes_.push_back(std::move(text)); }

  // Variables and arrays.

  template <class T>
  Variable<T> variable(const char* c_type, const std::string& name) {
    Variable<T> made{keep<T>(1), unique_name(name)};
    lines_.push_back({std::string(c_type) + ' ' + made.name + ';'});
    return made;
  }
  Variable<int> integer(const std::string& name) { return variable<int>("int", name); }
  Variable<MPI_Request> new_request() { return variable<MPI_Request>("MPI_Request", "request"); }
  Variable<MPI_Status> new_status() { return variable<MPI_Status>("MPI_Status", "status"); }
  /// With a `name`, it is a variable, and otherwise a literal.
  template <class T>
  Arg<T*> array(const char* c_type, const std::vector<Arg<T>>& items, const std::string& name = "") {
    Arg<T*> made{keep<T>(items.size() + 1)};
    for (std::size_t i = 0; i < items.size(); ++i) {
      made.value[i] = items[i].value;
      made.text += (i == 0 ? "" : ", ") + items[i].text;
    }
    made.text = array_text(c_type, made.text, name);
    return made;
  }
  Arg<int*> ints(const std::vector<int>& numbers);
  Arg<MPI_Aint*> addresses(const std::vector<MPI_Aint>& numbers);
  Arg<MPI_Datatype*> types(const std::vector<TypeArg>& items) { return array("MPI_Datatype", items); }

  // The case's datatypes and operation, which are made on first use.

  TypeArg type(const Layout& layout);
  /// For a type that the caller builds, and the script frees.
  Variable<MPI_Datatype> new_type(const std::string& name);
  Arg<MPI_Op> operation();

  // Data.

  /// A new buffer, full of junk, with room for `slots` elements.
  Buffer& buffer(const std::string& name, std::int64_t slots);
  /// The same, with room for just this region.
  Region region(const std::string& name, const Layout& layout, std::int64_t elements);
  /// The data that `source` sends as its part number `part`.
  Values data(int source, int part = 0) const { return operand(source, 1, 0, part); }
  /// What contributor `index` of `count` gives to a reduction. `group` tells groups of contributors apart.
  Values operand(int group, int count, int index, int part = 0) const;
  /// The reduction of the first `used` of these.
  Values reduction(int group, int count, int used) const;

  /// Writes the values, and expects them to stay.
  void fill(const Region& region, const Values& values);
  void expect(const Region& region, const Values& values);
  /// Accepts whatever the buffer holds now.
  void ignore(Buffer& buffer);
  /// From now on, the buffer is not checked.
  void leave_to_library(const Buffer& buffer) { std::erase(checked_, &buffer); }
  /// Runs `model`, which calls expect(), and compares the buffers (by default all) with what they should
  /// hold, gaps and guards too. On a mismatch, it runs `model` again as each known bug, to see if that is the
  /// symptom.
  void verify(const std::function<void()>& model = {}, std::vector<Buffer*> buffers = {});
  /// Within a model: whether it is to imitate that known bug.
  bool imitates(std::string_view bug) const { return imitated_ == bug; }
  template <class T, class Expected>
  void require(const Arg<T>& actual, const Expected& expected) {
    require_number(actual.text, static_cast<long long>(actual.value), text_of(expected),
                   static_cast<long long>(value_of(expected)));
  }

 private:
  template <class T>
  T* keep(std::size_t count) {
    return static_cast<T*>(kept_.emplace_back(new T[count](), std::default_delete<T[]>()).get());
  }
  std::string unique_name(const std::string& name);
  std::string array_text(const char* c_type, const std::string& items, const std::string& name);
  bool begin_call(const char* function, std::initializer_list<std::string> arguments,
                  const std::string& flag = "");
  void end_call(int code) const;
  void free_types();
  void write_values(const char* verb, const Region& region, const Values& values);

  void require_number(const std::string& what, long long actual, const std::string& expected_text,
                      long long expected);

  const Shape& shape_;
  int rank_;
  bool is_live_;
  bool lists_data_;
  std::vector<Line> lines_;
  std::vector<std::string> notes_;
  std::map<std::string, int> names_;
  std::vector<std::shared_ptr<void>> kept_;
  std::deque<Buffer> buffers_;
  std::vector<Buffer*> checked_;
  std::map<const Layout*, TypeArg> types_;
  std::vector<Variable<MPI_Datatype>> own_types_;
  std::vector<std::function<void()>> endings_;
  std::string_view imitated_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace wavebench::mpi::sweep
