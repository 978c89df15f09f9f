// The cases of one-sided communication: each operation, on each kind of window, in each kind of epoch.
#include <cstring>

#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

/// A window whose memory starts as a buffer's contents, and ends up in that buffer again.
class TestWindow {
 public:
  TestWindow(Script& script, const Team& team, const Region& contents)
      : s_(script), team_(team), handle_(s_.variable<MPI_Win>("MPI_Win", "win")) {
    const Shape& shape = s_.shape();
    const int guard = shape.is_tight ? 0 : guard_slots;
    const bool counts_bytes = shape.memory == WindowMemory::dynamic || shape.adds("unit", 2);
    unit_ = counts_bytes ? 1 : shape.element->size;
    start_ = guard * shape.element->size / unit_;
    image_ = contents.buffer->address(-guard);
    bytes_ = (contents.buffer->slots() + guard + guard) * shape.element->size;
    create();
    s_.at_end([&s = s_, handle = handle_] { s.call(WAVEBENCH_FN(MPI_Win_free), handle.out()); });
  }

  Arg<MPI_Win> get() const { return handle_.get(); }
  const Address& image() const { return image_; }

  /// Of the data, in that rank's window.
  Arg<MPI_Aint> displacement(int target) const {
    if (bases_.text.empty()) return {start_, std::to_string(start_)};
    return {bases_.value[target] + start_,
            bases_.text + '[' + std::to_string(target) + "] + " + std::to_string(start_)};
  }

  /// The caller must have the right to read this rank's window.
  void read_back() const {
    if (own_.place != nullptr) copy(image_, own_.get());
  }
  void copy(const Address& to, const Address& from) const {
    if (bytes_ == 0) return;
    s_.step("memcpy(" + to.text + ", " + from.text + ", " + std::to_string(bytes_) + ");",
            [&] { std::memcpy(to.value, from.value, static_cast<std::size_t>(bytes_)); });
  }
  void with_own_lock(const std::function<void()>& access) const {
    s_.call(WAVEBENCH_FN(MPI_Win_lock), WAVEBENCH_INT(MPI_LOCK_EXCLUSIVE), team_.me, 0, get());
    access();
    s_.call(WAVEBENCH_FN(MPI_Win_unlock), team_.me, get());
  }

 private:
  void create() {
    const WindowMemory memory = s_.shape().memory;
    if (memory == WindowMemory::create) {
      s_.call(WAVEBENCH_FN(MPI_Win_create), image_, bytes_, unit_, no_info(), team_.comm, handle_.out());
    } else if (memory == WindowMemory::dynamic) {
      s_.call(WAVEBENCH_FN(MPI_Win_create_dynamic), no_info(), team_.comm, handle_.out());
    } else {
      own_ = s_.variable<void*>("void *", "own_memory");
      s_.call(memory == WindowMemory::shared ? WAVEBENCH_FN(MPI_Win_allocate_shared)
                                             : WAVEBENCH_FN(MPI_Win_allocate),
              s_.shape().is_tight ? bytes_ : (bytes_ + 63) / 64 * 64, unit_, no_info(), team_.comm,
              own_.untyped_out(), handle_.out());
    }
    if (s_.is_live()) PMPI_Win_set_errhandler(*handle_.place, MPI_ERRORS_RETURN);
    if (memory == WindowMemory::dynamic) attach();
    if (own_.place == nullptr) return;
    const auto load = [&] { copy(own_.get(), image_); };
    s_.shape().epoch < Epoch::exclusive_lock ? load() : with_own_lock(load);
    s_.call(WAVEBENCH_FN(MPI_Barrier), team_.comm);
  }

  void attach() {
    s_.call(WAVEBENCH_FN(MPI_Win_attach), get(), image_, bytes_);
    const Variable<MPI_Aint> base = s_.variable<MPI_Aint>("MPI_Aint", "base");
    s_.call(WAVEBENCH_FN(MPI_Get_address), image_, base.out());
    bases_ = s_.array("MPI_Aint", std::vector<Arg<MPI_Aint>>(team_.members.size(), {0, "0"}), "bases");
    const TypeArg type = WAVEBENCH_CONSTANT(MPI_Datatype, MPI_AINT);
    s_.call(WAVEBENCH_FN(MPI_Allgather), base.out(), 1, type, bases_, 1, type, team_.comm);
  }

  Script& s_;
  const Team& team_;
  Variable<MPI_Win> handle_;
  Variable<void*> own_;
  Arg<MPI_Aint*> bases_;
  Address image_;
  MPI_Aint bytes_ = 0;
  MPI_Aint start_ = 0;
  int unit_ = 1;
};

/// What happens within an epoch, and what is checked as soon as the standard promises it.
struct Access {
  int target = 0;
  std::vector<int> origins{};  ///< The ranks whose target this one is.
  std::function<void()> operate{};
  std::function<void()> check_origin{};
  std::function<void()> check_target{};
};

void run_general_epoch(Script& s, const Team& team, const TestWindow& window, const Access& access) {
  const Variable<MPI_Group> all = s.variable<MPI_Group>("MPI_Group", "all");
  s.call(WAVEBENCH_FN(MPI_Comm_group), team.comm, all.out());
  s.at_end([&s, all] { s.call(WAVEBENCH_FN(MPI_Group_free), all.out()); });
  const auto group = [&](const char* name, const std::vector<int>& ranks) {
    if (ranks.empty()) return WAVEBENCH_CONSTANT(MPI_Group, MPI_GROUP_EMPTY);
    const Variable<MPI_Group> made = s.variable<MPI_Group>("MPI_Group", name);
    s.call(WAVEBENCH_FN(MPI_Group_incl), all.get(), static_cast<int>(ranks.size()), s.ints(ranks),
           made.out());
    s.at_end([&s, made] { s.call(WAVEBENCH_FN(MPI_Group_free), made.out()); });
    return made.get();
  };
  s.call(WAVEBENCH_FN(MPI_Win_post), group("origins", access.origins), 0, window.get());
  s.call(WAVEBENCH_FN(MPI_Win_start), group("targets", {access.target}), 0, window.get());
  access.operate();
  s.call(WAVEBENCH_FN(MPI_Win_complete), window.get());
  access.check_origin();
  if (s.shape().epoch == Epoch::post_wait) return s.call(WAVEBENCH_FN(MPI_Win_wait), window.get());
  const Variable<int> done = s.integer("done");
  s.call_until(done, WAVEBENCH_FN(MPI_Win_test), window.get(), done.out());
}

void run_passive_epoch(Script& s, const Team& team, const TestWindow& window, const Access& access) {
  const Epoch epoch = s.shape().epoch;
  const Arg<MPI_Win> win = window.get();
  const bool locks_all = epoch > Epoch::shared_lock;
  const auto kind =
      epoch == Epoch::exclusive_lock ? WAVEBENCH_INT(MPI_LOCK_EXCLUSIVE) : WAVEBENCH_INT(MPI_LOCK_SHARED);
  locks_all ? s.call(WAVEBENCH_FN(MPI_Win_lock_all), 0, win)
            : s.call(WAVEBENCH_FN(MPI_Win_lock), kind, access.target, 0, win);
  access.operate();
  if (epoch == Epoch::flush) s.call(WAVEBENCH_FN(MPI_Win_flush), access.target, win);
  if (epoch == Epoch::flush_local) s.call(WAVEBENCH_FN(MPI_Win_flush_local), access.target, win);
  if (epoch == Epoch::flush_all) s.call(WAVEBENCH_FN(MPI_Win_flush_all), win);
  if (epoch == Epoch::flush_local_all) s.call(WAVEBENCH_FN(MPI_Win_flush_local_all), win);
  if (!locks_all) s.call(WAVEBENCH_FN(MPI_Win_unlock), access.target, win);
  access.check_origin();
  const bool is_flushed = epoch == Epoch::flush || epoch == Epoch::flush_all;
  if (locks_all && !is_flushed) s.call(WAVEBENCH_FN(MPI_Win_unlock_all), win);
  s.call(WAVEBENCH_FN(MPI_Barrier), team.comm);
  if (!is_flushed) return window.with_own_lock(access.check_target);
  s.call(WAVEBENCH_FN(MPI_Win_sync), win);
  access.check_target();
  s.call(WAVEBENCH_FN(MPI_Win_unlock_all), win);
}

void run_epoch(Script& s, const Team& team, const TestWindow& window, const Access& access) {
  constexpr std::array closers{"MPI_Win_fence",
                               "MPI_Win_complete and MPI_Win_wait",
                               "MPI_Win_complete and MPI_Win_test",
                               "MPI_Win_unlock of an exclusive lock",
                               "MPI_Win_unlock of a shared lock",
                               "MPI_Win_flush",
                               "MPI_Win_flush_local and MPI_Win_unlock_all",
                               "MPI_Win_flush_all",
                               "MPI_Win_flush_local_all and MPI_Win_unlock_all"};
  const Epoch epoch = s.shape().epoch;
  s.note(std::string("it is completed by ") + closers[static_cast<std::size_t>(epoch)]);
  if (epoch >= Epoch::exclusive_lock) {
    run_passive_epoch(s, team, window, access);
  } else if (epoch == Epoch::fence) {
    const bool asserts = s.shape().adds("assertions", 2);
    s.call(WAVEBENCH_FN(MPI_Win_fence), asserts ? WAVEBENCH_INT(MPI_MODE_NOPRECEDE) : Arg<int>{0, "0"},
           window.get());
    access.operate();
    s.call(WAVEBENCH_FN(MPI_Win_fence), asserts ? WAVEBENCH_INT(MPI_MODE_NOSUCCEED) : Arg<int>{0, "0"},
           window.get());
    access.check_origin();
    access.check_target();
  } else {
    run_general_epoch(s, team, window, access);
    access.check_target();
  }
  if (s.shape().memory == WindowMemory::dynamic)
    s.call(WAVEBENCH_FN(MPI_Win_detach), window.get(), window.image());
}

enum class Verb { put, get, accumulate, get_accumulate, fetch_and_op, compare_and_swap };

/// A window starts with operand 0 of the group that its rank names, and the origins bring the others.
template <Verb verb>
void one_sided_case(Script& s) {
  const Shape& shape = s.shape();
  const Team team = make_team(s);
  const bool is_crowd = verb == Verb::accumulate && shape.op != Op::replace && shape.adds("crowd", 2);
  const int step = shape.adds("self", 8) ? 0 : 1 + shape.pick("target", std::max(team.size() - 1, 1));
  Access access{.target = is_crowd ? 0 : (team.me + step) % team.size()};
  for (int rank = 0; rank < team.size(); ++rank) {
    if ((is_crowd ? 0 : (rank + step) % team.size()) == team.me) access.origins.push_back(rank);
  }
  const int operands = is_crowd ? team.size() + 1 : 2;
  const int target = team.peer(access.target);
  const bool matches = verb != Verb::compare_and_swap || shape.pick("matches", 3) != 0;

  const Region contents = s.region("window", *shape.receive_layout, shape.count);
  const Region mine = s.region("origin", *shape.send_layout, shape.count);
  const Region result =
      s.region("result", *shape.send_layout, verb == Verb::put || verb == Verb::accumulate ? 0 : shape.count);
  const Region compared = s.region("compare", plain_layout(), verb == Verb::compare_and_swap ? 1 : 0);
  s.fill(contents, s.operand(s.rank(), operands, 0));
  s.fill(mine, s.operand(target, operands, is_crowd ? team.me + 1 : 1));
  Values guess = s.operand(target, operands, 0);
  if (!matches) guess[0][0] = guess[0][0] == 0 ? 1 : 0;
  s.fill(compared, guess);
  const TestWindow window(s, team, contents);

  access.operate = [&] {
    const TypeArg type = s.type(*mine.layout);
    const TypeArg far_type = s.type(*contents.layout);
    const Arg<MPI_Aint> place = window.displacement(access.target);
    const int to = access.target;
    if constexpr (verb == Verb::put) {
      s.call_either(WAVEBENCH_FN(MPI_Put), WAVEBENCH_FN(MPI_Rput), mine.address(), mine.count(), type, to,
                    place, contents.count(), far_type, window.get());
    } else if constexpr (verb == Verb::get) {
      s.call_either(WAVEBENCH_FN(MPI_Get), WAVEBENCH_FN(MPI_Rget), result.address(), result.count(), type, to,
                    place, contents.count(), far_type, window.get());
    } else if constexpr (verb == Verb::accumulate) {
      s.call_either(WAVEBENCH_FN(MPI_Accumulate), WAVEBENCH_FN(MPI_Raccumulate), mine.address(), mine.count(),
                    type, to, place, contents.count(), far_type, s.operation(), window.get());
    } else if constexpr (verb == Verb::get_accumulate) {
      s.call_either(WAVEBENCH_FN(MPI_Get_accumulate), WAVEBENCH_FN(MPI_Rget_accumulate), mine.address(),
                    mine.count(), type, result.address(), result.count(), type, to, place, contents.count(),
                    far_type, s.operation(), window.get());
    } else if constexpr (verb == Verb::fetch_and_op) {
      s.call(WAVEBENCH_FN(MPI_Fetch_and_op), mine.address(), result.address(), type, to, place, s.operation(),
             window.get());
    } else {
      s.call(WAVEBENCH_FN(MPI_Compare_and_swap), mine.address(), compared.address(), result.address(), type,
             to, place, window.get());
    }
    // A request's end is already the end of the operation at its origin.
    if (shape.subject->has(Subject::passive)) access.check_origin();
  };
  access.check_origin = [&] {
    s.verify([&] { s.expect(result, s.operand(target, operands, 0)); }, {mine.buffer, result.buffer});
    s.fill(mine, s.data(s.rank(), 1));
  };
  access.check_target = [&] {
    window.read_back();
    const bool changes = verb != Verb::get && matches && !access.origins.empty();
    s.verify([&] { s.expect(contents, s.reduction(s.rank(), operands, changes ? operands : 1)); });
  };
  run_epoch(s, team, window, access);
}

/// Every rank adds to rank 0's data by getting and putting it, which only an exclusive lock makes safe.
void exclusion_case(Script& s) {
  const Team team = make_team(s);
  const Region contents = s.region("window", plain_layout(), 1);
  const Region mine = s.region("origin", plain_layout(), 1);
  const Region total = s.region("total", plain_layout(), 1);
  const int owner = team.peer(0);
  s.fill(contents, s.operand(owner, team.size() + 1, 0));
  s.fill(mine, s.operand(owner, team.size() + 1, team.me + 1));
  s.leave_to_library(*total.buffer);
  const TestWindow window(s, team, contents);
  const TypeArg type = s.type(plain_layout());
  s.call(WAVEBENCH_FN(MPI_Win_lock), WAVEBENCH_INT(MPI_LOCK_EXCLUSIVE), 0, 0, window.get());
  s.call(WAVEBENCH_FN(MPI_Get), total.address(), 1, type, 0, window.displacement(0), 1, type, window.get());
  s.call(WAVEBENCH_FN(MPI_Win_flush), 0, window.get());
  // Two ranks linger, and give the library every chance to let the other in.
  const Variable<int> unused = s.integer("unused");
  for (int look = 0; team.me < 2 && look < 12; ++look) {
    if (look % 4 == 0) s.pause();
    s.call(WAVEBENCH_FN(MPI_Iprobe), 0, 0, team.comm, unused.out(), no_status());
  }
  s.call(WAVEBENCH_FN(MPI_Reduce_local), mine.address(), total.address(), 1, type, s.operation());
  s.call(WAVEBENCH_FN(MPI_Put), total.address(), 1, type, 0, window.displacement(0), 1, type, window.get());
  s.call(WAVEBENCH_FN(MPI_Win_unlock), 0, window.get());
  s.call(WAVEBENCH_FN(MPI_Barrier), team.comm);
  window.with_own_lock([&] {
    window.read_back();
    s.verify(
        [&] { s.expect(contents, s.reduction(owner, team.size() + 1, team.me == 0 ? team.size() + 1 : 1)); });
  });
  if (s.shape().memory == WindowMemory::dynamic)
    s.call(WAVEBENCH_FN(MPI_Win_detach), window.get(), window.image());
}

/// Each rank loads its neighbour's part of a shared window.
void shared_query_case(Script& s) {
  const Team team = make_team(s);
  const Region contents = s.region("window", plain_layout(), s.shape().count);
  s.fill(contents, s.data(s.rank()));
  const TestWindow window(s, team, contents);
  const int next = (team.me + 1) % team.size();
  const Variable<void*> theirs = s.variable<void*>("void *", "their_memory");
  s.call(WAVEBENCH_FN(MPI_Win_shared_query), window.get(), next,
         s.variable<MPI_Aint>("MPI_Aint", "size").out(), s.integer("unit").out(), theirs.untyped_out());
  s.call(WAVEBENCH_FN(MPI_Win_fence), 0, window.get());
  // The guards come along, and are the other rank's.
  window.copy(window.image(), theirs.get());
  s.ignore(*contents.buffer);
  s.verify([&] { s.expect(contents, s.data(team.peer(next))); });
  s.call(WAVEBENCH_FN(MPI_Win_fence), 0, window.get());
}

}  // namespace

std::vector<Subject> window_cases() {
  constexpr unsigned plain = Subject::window;
  constexpr unsigned updates = Subject::window | Subject::accumulates;
  constexpr unsigned fetches = updates | Subject::fetches;
  return {{"MPI_Put", one_sided_case<Verb::put>, plain},
          {"MPI_Rput", one_sided_case<Verb::put>, plain | Subject::passive},
          {"MPI_Get", one_sided_case<Verb::get>, plain},
          {"MPI_Rget", one_sided_case<Verb::get>, plain | Subject::passive},
          {"MPI_Accumulate", one_sided_case<Verb::accumulate>, updates},
          {"MPI_Raccumulate", one_sided_case<Verb::accumulate>, updates | Subject::passive},
          {"MPI_Get_accumulate", one_sided_case<Verb::get_accumulate>, fetches},
          {"MPI_Rget_accumulate", one_sided_case<Verb::get_accumulate>, fetches | Subject::passive},
          {"MPI_Fetch_and_op", one_sided_case<Verb::fetch_and_op>, fetches | Subject::one_element},
          {"MPI_Compare_and_swap", one_sided_case<Verb::compare_and_swap>,
           plain | Subject::compares | Subject::one_element},
          {"MPI_Win_lock", exclusion_case,
           plain | Subject::sums | Subject::passive | Subject::brief | Subject::one_element},
          {"MPI_Win_shared_query", shared_query_case, plain | Subject::shares | Subject::brief}};
}

}  // namespace wavebench::mpi::sweep
