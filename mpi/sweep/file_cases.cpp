// The cases of MPI-IO. The file is prepared and inspected without MPI, so a write and a read that are wrong
// in the same way do not hide each other.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "mpi/sweep/team.h"
#include "mpi/watchdog.h"

namespace wavebench::mpi::sweep {
namespace {

/// What says where in the file an access goes.
enum class Pointer { offset, individual, shared, ordered };

// The order of accesses through a shared pointer is open, so this many ranks take turns, and the rest wait.
constexpr int turns = 3;
// A library may spend a system call on each element that lies between those of other ranks.
constexpr int most_interleaved = 5000;

void transfer_image(Script& s, const Arg<const char*>& path, const Buffer& image, bool saves) {
  const std::string arguments =
      '(' + path.text + ", " + image.name() + ", " + std::to_string(image.bytes()) + ");";
  s.step((saves ? "save" : "load") + arguments, [&] {
    std::fstream file(path.value, std::ios::binary | (saves ? std::ios::out : std::ios::in));
    char* bytes = static_cast<char*>(image.address().value);
    // A file that is too short leaves junk in the image.
    if (!saves) return void(file.read(bytes, image.bytes()));
    if (!file.write(bytes, image.bytes()).flush())
      Watchdog::give_up(std::string("cannot write ") + path.value + ": " + std::strerror(errno));
  });
}

struct FileAccess {
  Script& s;
  Arg<MPI_File> file;
  Arg<MPI_Offset> offset;
  Region data;
  Variable<MPI_Status> status;

  template <class Pointer, class... Place>
  void at_once(Function<Pointer> function, const Place&... place) const {
    s.call(function, file, place..., data.address(), data.count(), s.type(*data.layout), status.out());
  }
  template <class Pointer, class... Place>
  void by_request(Function<Pointer> function, const Place&... place) const {
    const Variable<MPI_Request> request = s.new_request();
    s.call(function, file, place..., data.address(), data.count(), s.type(*data.layout), request.out());
    s.finish(request, status.out());
  }
  template <class Begin, class End, class... Place>
  void in_two_steps(Begin begin, End end, const Place&... place) const {
    s.call(begin, file, place..., data.address(), data.count(), s.type(*data.layout));
    s.call(end, file, data.address(), status.out());
  }
};

struct FileFunction {
  const char* name;
  Pointer pointer;
  void (*access)(const FileAccess&);
};

// Each line stands for a read and a write.
#define WAVEBENCH_FILE_FUNCTION(name, pointer, ...)                   \
  FileFunction {                                                      \
#name, Pointer::pointer, [](const FileAccess& a) { __VA_ARGS__; } \
  }
#define WAVEBENCH_FILE_FUNCTIONS(verb)                                                                     \
  WAVEBENCH_FILE_FUNCTION(MPI_File_##verb, individual, a.at_once(WAVEBENCH_FN(MPI_File_##verb))),          \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_all, individual,                                           \
                              a.at_once(WAVEBENCH_FN(MPI_File_##verb##_all))),                             \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_at, offset,                                                \
                              a.at_once(WAVEBENCH_FN(MPI_File_##verb##_at), a.offset)),                    \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_at_all, offset,                                            \
                              a.at_once(WAVEBENCH_FN(MPI_File_##verb##_at_all), a.offset)),                \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_shared, shared,                                            \
                              a.at_once(WAVEBENCH_FN(MPI_File_##verb##_shared))),                          \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_ordered, ordered,                                          \
                              a.at_once(WAVEBENCH_FN(MPI_File_##verb##_ordered))),                         \
      WAVEBENCH_FILE_FUNCTION(MPI_File_i##verb, individual, a.by_request(WAVEBENCH_FN(MPI_File_i##verb))), \
      WAVEBENCH_FILE_FUNCTION(MPI_File_i##verb##_at, offset,                                               \
                              a.by_request(WAVEBENCH_FN(MPI_File_i##verb##_at), a.offset)),                \
      WAVEBENCH_FILE_FUNCTION(MPI_File_i##verb##_shared, shared,                                           \
                              a.by_request(WAVEBENCH_FN(MPI_File_i##verb##_shared))),                      \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_all_begin, individual,                                     \
                              a.in_two_steps(WAVEBENCH_FN(MPI_File_##verb##_all_begin),                    \
                                             WAVEBENCH_FN(MPI_File_##verb##_all_end))),                    \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_at_all_begin, offset,                                      \
                              a.in_two_steps(WAVEBENCH_FN(MPI_File_##verb##_at_all_begin),                 \
                                             WAVEBENCH_FN(MPI_File_##verb##_at_all_end), a.offset)),       \
      WAVEBENCH_FILE_FUNCTION(MPI_File_##verb##_ordered_begin, ordered,                                    \
                              a.in_two_steps(WAVEBENCH_FN(MPI_File_##verb##_ordered_begin),                \
                                             WAVEBENCH_FN(MPI_File_##verb##_ordered_end)))
#define WAVEBENCH_FILE_FUNCTIONS_OF_MPI_3_1(verb)                              \
  WAVEBENCH_FILE_FUNCTION(MPI_File_i##verb##_all, individual,                  \
                          a.by_request(WAVEBENCH_FN(MPI_File_i##verb##_all))), \
      WAVEBENCH_FILE_FUNCTION(MPI_File_i##verb##_at_all, offset,               \
                              a.by_request(WAVEBENCH_FN(MPI_File_i##verb##_at_all), a.offset))

constexpr std::array file_functions {
#if MPI_VERSION > 3 || MPI_SUBVERSION >= 1
  WAVEBENCH_FILE_FUNCTIONS_OF_MPI_3_1(write), WAVEBENCH_FILE_FUNCTIONS_OF_MPI_3_1(read),
#endif
      WAVEBENCH_FILE_FUNCTIONS(write), WAVEBENCH_FILE_FUNCTIONS(read)
};

/// Where each rank's elements lie in the file, and the view that gives them to this rank.
struct FilePlan {
  std::vector<Region> parts{};
  Buffer* image = nullptr;
  MPI_Offset displacement = 0;
  MPI_Offset offset = 0;  ///< In elements of the view.
  bool is_interleaved = false;
};

FilePlan plan_file(Script& s, const Team& team, Pointer pointer) {
  const Shape& shape = s.shape();
  const Layout& layout = shape.receive_layout->suits_files ? *shape.receive_layout : plain_layout();
  // A shared pointer needs one view for all.
  FilePlan plan{.is_interleaved = pointer < Pointer::shared && shape.count <= most_interleaved &&
                                  shape.adds("interleaved", 2)};
  const std::int64_t header = shape.adds("header", 2) ? 3 : 0;
  std::int64_t end = header;
  for (int rank = 0; rank < team.size(); ++rank) {
    const bool waits = pointer == Pointer::shared && rank >= turns;
    const Region part{.layout = &layout,
                      .first = plan.is_interleaved ? header + std::int64_t{rank} * layout.extent : end,
                      .elements = waits ? 0 : part_length(s, shape.is_plain ? Form::equal : Form::v, rank),
                      .spread = plan.is_interleaved ? team.size() : 1};
    if (rank < team.me && !plan.is_interleaved) plan.offset += part.elements;
    end = std::max(end, part.first + part.slots());
    plan.parts.push_back(part);
  }
  plan.image = &s.buffer("file_image", end);
  for (Region& part : plan.parts) part.buffer = plan.image;
  plan.displacement = (plan.is_interleaved ? plan.parts[static_cast<std::size_t>(team.me)].first : header) *
                      shape.element->size;
  return plan;
}

void set_view(Script& s, const Team& team, const Arg<MPI_File>& file, const FilePlan& plan) {
  const Layout& layout = *plan.parts[0].layout;
  TypeArg pattern = s.type(layout);
  if (plan.is_interleaved) {
    const Variable<MPI_Datatype> spaced = s.new_type("interleaved_type");
    s.call(WAVEBENCH_FN(MPI_Type_create_resized), pattern, 0,
           MPI_Aint{team.size()} * layout.extent * s.shape().element->size, spaced.out());
    s.call(WAVEBENCH_FN(MPI_Type_commit), spaced.out());
    pattern = spaced.get();
  }
  s.call(WAVEBENCH_FN(MPI_File_set_view), file, plan.displacement, s.type(plain_layout()), pattern,
         Arg<const char*>{"native", "\"native\""}, no_info());
  s.note("the view is " + s.lines().back().call);
}

void file_case(Script& s) {
  const Shape& shape = s.shape();
  const FileFunction& function = *std::ranges::find(file_functions, shape.subject->name, &FileFunction::name);
  const bool writes = shape.subject->name.find("write") != std::string::npos;
  const Team team = make_team(s);
  const bool keeps_file = team.me == 0;
  const Arg<const char*> path = s.file_name(team.peer(0));
  FilePlan plan = plan_file(s, team, function.pointer);
  const Region& mine = plan.parts[static_cast<std::size_t>(team.me)];
  const Region data = s.region("data", *shape.send_layout, mine.elements);
  const auto for_each_part = [&](auto action) {
    for (int rank = 0; keeps_file && rank < team.size(); ++rank)
      (s.*action)(plan.parts[static_cast<std::size_t>(rank)], s.data(team.peer(rank)));
  };
  writes ? s.fill(data, s.data(s.rank())) : for_each_part(&Script::fill);
  // A file without holes may start from nothing.
  const bool is_new =
      writes && !plan.is_interleaved && plan.displacement == 0 && mine.layout == &plain_layout();
  if (keeps_file && !is_new) transfer_image(s, path, *plan.image, true);
  s.call(WAVEBENCH_FN(MPI_Barrier), team.comm);

  const Variable<MPI_File> file = s.variable<MPI_File>("MPI_File", "file");
  const auto mode = is_new   ? WAVEBENCH_INT(MPI_MODE_CREATE | MPI_MODE_WRONLY)
                    : writes ? WAVEBENCH_INT(MPI_MODE_RDWR)
                             : WAVEBENCH_INT(MPI_MODE_RDONLY);
  s.call(WAVEBENCH_FN(MPI_File_open), team.comm, path, mode, no_info(), file.out());
  if (!is_new) {
    const Variable<MPI_Offset> size = s.variable<MPI_Offset>("MPI_Offset", "file_size");
    s.call(WAVEBENCH_FN(MPI_File_get_size), file.get(), size.out());
    s.require(size.get(), plan.image->bytes());
  }
  set_view(s, team, file.get(), plan);
  const FileAccess access{s, file.get(), {plan.offset, std::to_string(plan.offset)}, data, s.new_status()};
  if (function.pointer == Pointer::individual)
    s.call(WAVEBENCH_FN(MPI_File_seek), file.get(), plan.offset, WAVEBENCH_INT(MPI_SEEK_SET));
  const bool takes_turns = function.pointer == Pointer::shared;
  for (int turn = 0; turn < (takes_turns ? std::min(turns, team.size()) : 1); ++turn) {
    if (takes_turns) s.call(WAVEBENCH_FN(MPI_Barrier), team.comm);
    if (takes_turns && turn != team.me) continue;
    function.access(access);
    s.verify([&] { s.expect(data, s.data(s.rank())); });
    const Variable<int> count = s.integer("count_done");
    s.call(WAVEBENCH_FN(MPI_Get_count), access.status.out(), s.type(*data.layout), count.out());
    s.require(count.get(), data.count());
  }
  if (function.pointer == Pointer::individual) {
    const Variable<MPI_Offset> position = s.variable<MPI_Offset>("MPI_Offset", "position");
    s.call(WAVEBENCH_FN(MPI_File_get_position), file.get(), position.out());
    s.require(position.get(), plan.offset + mine.elements);
  }
  s.call(WAVEBENCH_FN(MPI_File_close), file.out());
  s.call(WAVEBENCH_FN(MPI_Barrier), team.comm);

  if (keeps_file && writes) transfer_image(s, path, *plan.image, false);
  s.verify([&] { for_each_part(&Script::expect); });
  if (keeps_file) s.call(WAVEBENCH_FN(MPI_File_delete), path, no_info());
}

}  // namespace

std::vector<Subject> file_cases() {
  std::vector<Subject> all;
  all.reserve(file_functions.size());
  for (const FileFunction& function : file_functions)
    all.push_back({function.name, file_case, Subject::file | Subject::has_parts});
  return all;
}

}  // namespace wavebench::mpi::sweep
