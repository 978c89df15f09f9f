// Preloaded into a job's ranks, this makes links and ranks slow or worse, through MPI's profiling interface.
//
//   SLOW_LINKS    the messages that are affected, such as "1>2,2>1" or "3>*"
//   SLOW_MICROS   each is held back for so long
//   SLOW_FACTOR   each blocking send takes so many times as long; so does all work of SLOW_RANK
//   SLOW_RANK     a rank whose processor is taken away for part of the time
//   WRONG_WORDS   one message in 7 of that many words has a wrong last word
//   HUNG_RANK     a rank that hangs in its 30th send or broadcast, in the way that HANG says: sleep, spin,
//                 stop or crash
#include <mpi.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace {

std::string setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? "" : text;
}

double number(const char* name, double absent) {
  return setting(name).empty() ? absent : std::stod(setting(name));
}

const double held_seconds = 1e-6 * number("SLOW_MICROS", 0);  // NOLINT(cert-err58-cpp): these are a test's.
const double factor = number("SLOW_FACTOR", 1);               // NOLINT(cert-err58-cpp)
const double wrong_words = number("WRONG_WORDS", -1);         // NOLINT(cert-err58-cpp)
std::vector<bool> is_affected;
bool hangs = false;

double seconds(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void spin(double duration) {
  for (const double end = seconds() + duration; seconds() < end;) {
  }
}

void steal_time(int /*signal*/) {
  static double resumed = seconds(CLOCK_THREAD_CPUTIME_ID);
  const double worked = seconds(CLOCK_THREAD_CPUTIME_ID) - resumed;
  if (worked > 0 && worked < 0.02) spin((factor - 1) * worked);
  resumed = seconds(CLOCK_THREAD_CPUTIME_ID);
}

void hang_in_time() {
  static int calls = 0;
  if (!hangs || ++calls != 30) return;
  const std::string way = setting("HANG");
  if (way == "stop" || way == "crash") std::raise(way == "stop" ? SIGSTOP : SIGSEGV);
  if (way == "spin") spin(600);
  sleep(600);
}

/// Returns the data to send.
const void* before_sending(const void* data, int count, int to) {
  hang_in_time();
  if (!is_affected.at(static_cast<std::size_t>(to))) return data;
  spin(held_seconds);
  static int calls = 0;
  if (count != wrong_words || ++calls % 7 != 0) return data;
  static std::vector<std::uint64_t> copy;
  copy.assign(static_cast<const std::uint64_t*>(data), static_cast<const std::uint64_t*>(data) + count);
  copy.back() ^= 1;
  return copy.data();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

int MPI_Init_thread(int* argc, char*** argv, int wanted, int* granted) {
  const int code = PMPI_Init_thread(argc, argv, wanted, granted);
  int rank = 0;
  int ranks = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const auto is_listed = [](const std::string& from, const std::string& to) {
    return ("," + setting("SLOW_LINKS") + ",").find("," + from + ">" + to + ",") != std::string::npos;
  };
  for (int peer = 0; peer < ranks; ++peer) {
    const std::string from = std::to_string(rank);
    const std::string to = std::to_string(peer);
    is_affected.push_back(is_listed(from, to) || is_listed(from, "*") || is_listed("*", to));
  }
  hangs = number("HUNG_RANK", -1) == rank;
  if (number("SLOW_RANK", -1) == rank) {
    const itimerval often{.it_interval = {0, 1000}, .it_value = {0, 1000}};
    std::signal(SIGPROF, steal_time);
    setitimer(ITIMER_PROF, &often, nullptr);
  }
  return code;
}

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
  data = before_sending(data, count, to);
  if (!is_affected.at(static_cast<std::size_t>(to))) return PMPI_Send(data, count, type, to, tag, ranks);
  const double start = seconds();
  const int code = PMPI_Send(data, count, type, to, tag, ranks);
  spin((factor - 1) * (seconds() - start));
  return code;
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  return PMPI_Isend(before_sending(data, count, to), count, type, to, tag, ranks, request);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  hang_in_time();
  return PMPI_Bcast(data, count, type, root, ranks);
}

int MPI_Ibcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm ranks, MPI_Request* request) {
  hang_in_time();
  return PMPI_Ibcast(data, count, type, root, ranks, request);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
