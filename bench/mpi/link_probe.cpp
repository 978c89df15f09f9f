// Each direction has its turn. The sender first starts round trips of one word. Then the receiver asks for
// streams of large messages, and times each from a word before it to a word after it. So a stream's time has
// no message of the other direction in it, and needs no common clock.
#include "bench/mpi/link_probe.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

#include "bench/harness/case.h"
#include "bench/mpi/stages.h"
#include "mpi/native/native_transport.h"
#include "mpi/placement.h"

namespace wavebench {
namespace {

// A sample has several messages, so that it shows a link on which only some are slow.
constexpr std::size_t latency_samples = 9;
constexpr int trips_in_a_sample = 8;
constexpr std::size_t stream_samples = 6;
constexpr std::size_t messages_in_a_stream = 4;
constexpr std::size_t words_in_a_message = (256 << 10) / sizeof(std::uint64_t);
// A very slow link gets fewer samples.
constexpr double most_sampling_seconds = 0.025;
// From one word of a stream to the next. Being odd, it repeats none.
constexpr std::uint64_t word_step = 0x9e3779b97f4a7c15;

/// The machine's noise only ever adds time. The very least would flatter a receiver that started late.
double lower_quartile(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 4];
}

/// Makes room in `storage`. A copy's speed depends on where in a page its two ends lie: on AMD's Zen 3,
/// buffers that the heap had placed made some pairs three times as slow as the others.
std::span<std::uint64_t> at_start_of_page(std::vector<std::uint64_t>& storage, std::size_t words) {
  constexpr std::size_t page = 4096;
  storage.resize(words + page / sizeof(std::uint64_t));
  void* start = storage.data();
  std::size_t room = std::span(storage).size_bytes();
  return {static_cast<std::uint64_t*>(std::align(page, words * sizeof(std::uint64_t), start, room)), words};
}

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Gives this thread its processors back at the end of a scope.
class KeptAffinity {
 public:
  KeptAffinity() { sched_getaffinity(0, sizeof(own_), &own_); }
  KeptAffinity(const KeptAffinity&) = delete;
  KeptAffinity& operator=(const KeptAffinity&) = delete;
  ~KeptAffinity() { sched_setaffinity(0, sizeof(own_), &own_); }

 private:
  cpu_set_t own_{};
};

/// A launcher that is given one machine under several names binds a rank of each to the same core. The pairs
/// then get the launcher's own processors.
std::vector<int> seats_for_pairs(const mpi::Communicator& world) {
  std::vector<int> seats = mpi::processors_of_host(world);
  cpu_set_t launchers{};
  if (seats.size() != 1 || sched_getaffinity(getppid(), sizeof(launchers), &launchers) != 0) return seats;
  for (int id = 0; id < CPU_SETSIZE && seats.size() == 1; ++id) {
    if (id != seats.front() && CPU_ISSET(static_cast<std::size_t>(id), &launchers)) seats.push_back(id);
  }
  return seats;
}

}  // namespace

LinkProbe::LinkProbe(const mpi::Communicator& world)
    : handle_(dynamic_cast<mpi::detail::NativeTransport&>(world.transport()).handle()),
      rank_(world.rank()),
      processors_(world.is_oversubscribed() ? seats_for_pairs(world) : std::vector<int>{}) {}

LinkEnd LinkProbe::measure(int peer, std::uint64_t key) {
  peer_ = peer;
  key_ = key + static_cast<std::uint64_t>(std::min(rank_, peer)) * word_step;
  messages_ = 0;
  seconds_ = 0;
  if (buffer_.empty()) buffer_ = at_start_of_page(storage_, messages_in_a_stream * words_in_a_message);
  std::optional<KeptAffinity> kept;
  if (!processors_.empty()) kept.emplace();
  LinkEnd end;
  for (const bool sends : {rank_<peer, rank_> peer}) {
    take_seat(sends);
    if (sends) {
      end.latency = start_round_trips();
      stream();
    } else {
      echo();
      end.incoming = time_streams();
    }
  }
  if (fault_) throw WrongResult(*fault_);
  end.seconds = seconds_;
  return end;
}

// The seat goes with the role, so that a difference between the two processors is none between directions.
// Until both ranks have moved, they may share one. The exchange also lets the library make its connection.
void LinkProbe::take_seat(bool sends) {
  bool is_alone = processors_.empty();
  if (!is_alone) {
    cpu_set_t seat{};
    CPU_SET(static_cast<std::size_t>(sends ? processors_.front() : processors_.back()), &seat);
    is_alone = sched_setaffinity(0, sizeof(seat), &seat) == 0 && processors_.size() > 1;
  }
  yields_ = !processors_.empty();
  if (sends) send_word(more);
  receive_word();
  if (!sends) send_word(more);
  yields_ = !is_alone;
}

double LinkProbe::start_round_trips() {
  std::vector<double> samples;
  const Stopwatch all;
  while (samples.size() < latency_samples && (samples.empty() || all.seconds() < most_sampling_seconds)) {
    const Stopwatch sample;
    for (int trip = 0; trip < trips_in_a_sample; ++trip) {
      send_word(more);
      receive_word();
    }
    samples.push_back(sample.seconds() / (2 * trips_in_a_sample));
  }
  seconds_ += all.seconds();
  send_word(last);
  return lower_quartile(samples);
}

void LinkProbe::echo() {
  while (receive_word() == more) send_word(more);
}

void LinkProbe::stream() {
  while (receive_word() == more) {
    std::uint64_t word = next_first_word();
    for (std::uint64_t& place : buffer_) place = word += word_step;
    send_word(more);
    for (std::size_t start = 0; start < buffer_.size(); start += words_in_a_message)
      send(buffer_.subspan(start, words_in_a_message), more);
    send_word(more);
  }
}

double LinkProbe::time_streams() {
  std::vector<double> samples;
  double total = 0;
  while (samples.size() < stream_samples && total < most_sampling_seconds) {
    send_word(more);
    const std::uint64_t first = next_first_word() + word_step;
    receive_word();
    const Stopwatch sample;
    for (std::size_t start = 0; start < buffer_.size(); start += words_in_a_message)
      receive(buffer_.subspan(start, words_in_a_message));
    receive_word();
    total += samples.emplace_back(sample.seconds());
    check(buffer_, first);
  }
  seconds_ += total;
  send_word(last);
  return static_cast<double>(buffer_.size_bytes()) / lower_quartile(samples);
}

void LinkProbe::send(std::span<const std::uint64_t> words, Tag tag) {
  const int count = static_cast<int>(words.size());
  note_progress(yields_ ? "MPI_Isend" : "MPI_Send", 2 * messages_++);
  if (!yields_) return WAVEBENCH_MPI_CALL(MPI_Send, words.data(), count, MPI_UINT64_T, peer_, tag, handle_);
  MPI_Request request = MPI_REQUEST_NULL;
  WAVEBENCH_MPI_CALL(MPI_Isend, words.data(), count, MPI_UINT64_T, peer_, tag, handle_, &request);
  finish(request, MPI_STATUS_IGNORE);
}

LinkProbe::Tag LinkProbe::receive(std::span<std::uint64_t> words) {
  const int count = static_cast<int>(words.size());
  // A word is sent without waiting, so a rank that is stuck sending one is behind its receiver. Of a large
  // message, either end may be waiting for the other.
  note_progress(yields_ ? "MPI_Irecv" : "MPI_Recv", 2 * messages_++ + (count == 1 ? 1 : 0));
  MPI_Status status{};
  if (yields_) {
    MPI_Request request = MPI_REQUEST_NULL;
    WAVEBENCH_MPI_CALL(MPI_Irecv, words.data(), count, MPI_UINT64_T, peer_, MPI_ANY_TAG, handle_, &request);
    finish(request, &status);
  } else {
    WAVEBENCH_MPI_CALL(MPI_Recv, words.data(), count, MPI_UINT64_T, peer_, MPI_ANY_TAG, handle_, &status);
  }
  return status.MPI_TAG == last ? last : more;
}

void LinkProbe::send_word(Tag tag) {
  const std::uint64_t word = next_first_word();
  send({&word, 1}, tag);
}

LinkProbe::Tag LinkProbe::receive_word() {
  const std::uint64_t expected = next_first_word();
  std::uint64_t word = ~expected;
  const Tag tag = receive({&word, 1});
  if (word != expected) check({&word, 1}, expected);
  return tag;
}

void LinkProbe::finish(MPI_Request& request, MPI_Status* status) const {
  for (int done = 0;; std::this_thread::yield()) {
    WAVEBENCH_MPI_CALL(MPI_Test, &request, &done, status);
    if (done != 0) return;
  }
}

std::uint64_t LinkProbe::next_first_word() const {
  const std::uint64_t mixed = (key_ + static_cast<std::uint64_t>(messages_)) * word_step;
  return (mixed ^ mixed >> 32) * word_step;
}

void LinkProbe::check(std::span<const std::uint64_t> words, std::uint64_t first) {
  const std::uint64_t* word = words.data();
  for (std::size_t index = 0, count = words.size(); index < count && !fault_; ++index, first += word_step) {
    if (word[index] == first) continue;
    fault_ = "word " + std::to_string(index % words_in_a_message) + " of a message of " +
             std::to_string(std::min(count, words_in_a_message) * sizeof(first)) + " bytes is " +
             std::to_string(word[index]) + ", not " + std::to_string(first);
  }
}

void LinkProbe::rest() const {
  if (processors_.empty()) return;
  // Each waking interrupts a rank that measures. So all wake at the same moments, several samples apart.
  using Tick = std::chrono::duration<std::int64_t, std::ratio<2, 1000>>;
  const auto next_tick = [] { return std::chrono::ceil<Tick>(std::chrono::steady_clock::now()); };
  MPI_Request request = MPI_REQUEST_NULL;
  WAVEBENCH_MPI_CALL(MPI_Ibarrier, handle_, &request);
  for (int done = 0;; std::this_thread::sleep_until(next_tick())) {
    WAVEBENCH_MPI_CALL(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
  }
}

}  // namespace wavebench
