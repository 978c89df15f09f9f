// Takes one rank through the cases. Its own bookkeeping calls PMPI_ functions on a communicator of its own,
// so it stays apart from the calls under test, and from any tool that intercepts them.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "core/text.h"
#include "mpi/job.h"
#include "mpi/sweep/known_bugs.h"
#include "mpi/sweep/script.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr const char* between_cases = "the wait between cases";

// Of the patience for one call.
constexpr double share_for_known_hang = 0.2;

class RankLoop {
 public:
  RankLoop(const SweepPlan& plan, const MessageSink& send)
      : plan_(plan),
        send_(send),
        key_{.seed = plan.seed, .position = plan.first_position, .library = library_} {
    PMPI_Comm_dup(MPI_COMM_WORLD, &own_);
    PMPI_Comm_set_errhandler(own_, MPI_ERRORS_ARE_FATAL);
    PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    PMPI_Comm_rank(own_, &rank_);
    PMPI_Comm_size(own_, &key_.ranks);
    count_nodes();
    make_folder();
    // A listener of its own needs the job's size too, if this rank dies.
    if (rank_ == 0 || message_descriptor() != STDOUT_FILENO)
      send_({"sweep", {std::to_string(key_.ranks), std::to_string(key_.nodes), folder_, library_}});
  }
  RankLoop(const RankLoop&) = delete;
  RankLoop& operator=(const RankLoop&) = delete;
  ~RankLoop() {
    PMPI_Comm_free(&own_);
    std::filesystem::current_path(first_folder_, ignored_);
  }

  void run() {
    const auto isolated = std::ranges::find(known_bugs(), plan_.isolated_bug, &KnownBug::name);
    const double part = isolated != known_bugs().end() && isolated->hangs ? share_for_known_hang : 1;
    const Watchdog watchdog(rank_, {.patience_seconds = plan_.patience_seconds * part, .takes_turns = true});
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(plan_.soak_seconds);
    for (std::int64_t idle = 0; idle < cases_in_a_pass() && key_.position < plan_.end_position;
         ++key_.position, ++idle) {
      const auto is_in_name = [name = name_of(key_)](const std::string& text) {
        return name.find(text) != std::string::npos;
      };
      if (!plan_.filters.empty() && std::ranges::none_of(plan_.filters, is_in_name)) continue;
      idle = -1;
      const bool is_timed = key_.position >= cases_in_a_pass() && plan_.isolated_bug.empty();
      if (is_timed && least(std::chrono::steady_clock::now() < end ? 1 : 0) == 0) break;
      Watchdog::at(between_cases, stage_within(last_run_) + 1);
      const Shape shape = shape_of(key_);
      const KnownBug* bug = fatal_bug_in(shape);
      if ((bug != nullptr ? bug->name : "") == plan_.isolated_bug) {
        if (take(shape) && bug != nullptr) break;
      } else if (plan_.isolated_bug.empty()) {
        tell({"put-off", {shape.subject->name, std::string(bug->name), std::to_string(key_.position)}});
      }
    }
    tell({"done"});
  }

 private:
  void tell(const ChildMessage& message) const {
    if (rank_ == 0) send_(message);
  }

  int least(int own) const {
    int all = 0;
    PMPI_Allreduce(&own, &all, 1, MPI_INT, MPI_MIN, own_);
    return all;
  }

  void count_nodes() {
    MPI_Comm node = MPI_COMM_NULL;
    int place = 0;
    PMPI_Comm_split_type(own_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    PMPI_Comm_rank(node, &place);
    PMPI_Comm_free(&node);
    const int is_first = place == 0 ? 1 : 0;
    PMPI_Allreduce(&is_first, &key_.nodes, 1, MPI_INT, MPI_SUM, own_);
  }

  void make_folder() {
    std::array<char, PATH_MAX> path{};
    (plan_.scratch + "/.wavebench-XXXXXX").copy(path.data(), path.size() - 1);
    if (rank_ == 0 && mkdtemp(path.data()) == nullptr) path[0] = '\0';
    PMPI_Bcast(path.data(), PATH_MAX, MPI_CHAR, 0, own_);
    folder_ = path.data();
    // Files go by bare names, since ROMIO takes what comes before a colon for the type of the file system.
    shares_folder_ = least(chdir(folder_.c_str()) == 0 ? 1 : 0) == 1;
    if (shares_folder_) return;
    std::filesystem::current_path(first_folder_, ignored_);
    if (rank_ == 0) std::filesystem::remove(folder_, ignored_);
  }

  /// Why the case cannot run, if it cannot.
  std::string obstacle(const Shape& shape) const {
    const Element& element = *shape.element;
    int size = 0;
    if (element.is_optional &&
        (element.handle == MPI_DATATYPE_NULL || PMPI_Type_size(element.handle, &size) != MPI_SUCCESS ||
         size != element.data_size()))
      return "the library lacks a Fortran or C++ datatype, or gives it another size";
    if (shape.subject->has(Subject::file) && !shares_folder_)
      return "the ranks cannot share files in " + quote(plan_.scratch) +
             ": name a shared folder with --scratch";
    if (std::ranges::count(plan_.avoided, shape.subject->name + '/') > 0)
      return "earlier cases ended the job";

    return "";
  }

  /// The first of the avoided functions that some rank would call.
  std::string avoided_function(const Shape& shape) const {
    const auto is_function = [](const std::string& name) {
      return name.starts_with("MPI_") && !name.ends_with('/');
    };
    if (std::ranges::none_of(plan_.avoided, is_function)) return "";
    Script outline(shape, rank_, Script::Purpose::outline);
    outline.perform();
    auto first = plan_.avoided.end();
    for (const Line& line : outline.lines()) {
      if (line.function != nullptr) first = std::find(plan_.avoided.begin(), first, line.function);
    }
    const auto index = static_cast<std::size_t>(least(static_cast<int>(first - plan_.avoided.begin())));
    return index < plan_.avoided.size() ? plan_.avoided[index] + " has ended the job too often" : "";
  }

  /// Returns whether the case showed a known bug that is fatal.
  bool take(const Shape& shape) {
    std::string reason = obstacle(shape);
    if (reason.empty()) reason = avoided_function(shape);
    if (!reason.empty()) {
      tell({"left-out", {shape.subject->name, reason}});
      return false;
    }
    // No rank may die in a case before its name is out.
    tell({"case", {std::to_string(key_.position), shape.subject->name}});
    PMPI_Barrier(own_);
    last_run_ = key_.position;
    Watchdog::at("the case's preparation", stage_within(key_.position));
    Script script(shape, rank_, Script::Purpose::run);
    script.perform();
    Watchdog::at(between_cases, stage_within(key_.position) + 1);
    return share(script.mismatch(), shape);
  }

  /// The lowest rank with a mismatch speaks for all, and one that no known bug explains goes first.
  bool share(const std::optional<Mismatch>& found, const Shape& shape) const {
    const int ranks = key_.ranks;
    const int first = least(!found ? 2 * ranks : found->known_bug.empty() ? rank_ : ranks + rank_);
    if (first == 2 * ranks) return false;
    std::array<char, 1024> line{};
    if (first % ranks == rank_) {
      const std::int64_t weight = shape.bytes() + (shape.is_plain && shape.count > 0 ? 0 : 1024) +
                                  (found->follows.empty() ? 0 : 1 << 30);
      ChildMessage{"wrong",
                   {std::to_string(rank_), found->what, found->actual, found->expected,
                    std::string(found->known_bug), std::to_string(weight), std::string(found->follows)}}
          .line()
          .copy(line.data(), line.size() - 1);
    }
    PMPI_Bcast(line.data(), static_cast<int>(line.size()), MPI_CHAR, first % ranks, own_);
    const ChildMessage message = messages_in(line.data()).at(0);
    tell(message);
    return message.word(4) == plan_.isolated_bug;
  }

  const SweepPlan& plan_;
  const MessageSink& send_;
  int rank_ = 0;
  std::string library_ = library_version();
  CaseKey key_;
  std::int64_t last_run_ = key_.position;
  MPI_Comm own_ = MPI_COMM_NULL;
  std::error_code ignored_;
  std::filesystem::path first_folder_ = std::filesystem::current_path(ignored_);
  std::string folder_;
  bool shares_folder_ = false;
};

}  // namespace

void run_sweep(const SweepPlan& plan, const MessageSink& send) {
  // A library's known crash would leave a core file at every run.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // Memory that went back to the system after each case would have to be faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  int was_running = 0;
  MPI_Initialized(&was_running);
  if (int granted = 0; was_running == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  RankLoop(plan, send).run();
  if (was_running == 0) MPI_Finalize();
}

}  // namespace wavebench::mpi::sweep
