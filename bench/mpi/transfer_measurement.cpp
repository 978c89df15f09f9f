// Times a Transfer one call at a time, and checks every byte that each call delivers.
//
// Benchmarks such as OSU's resend one unchanged buffer, which stays in the receiver's cache. Writing to it
// between calls would time the caches as well as MPI, and resending it would let an old message pass for a
// new one. So each call sends from a little further into a buffer that is seldom written, and no message is
// ever sent twice.
// What the last call left in the receive buffer is then wrong throughout, so that need not be written either.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "bench/mpi/call_times.h"
#include "bench/mpi/transfer.h"
#include "gpu/device_buffer.h"
#include "mpi/native/native_transport.h"
#include "mpi/shared_array.h"
#include "results/host_check.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using Exposed = Transfer::Exposed;

constexpr std::int64_t page_bytes = 4096;
// The send buffer is rewritten after so many calls. The first few are not timed, since they refill the
// caches.
constexpr int calls_per_payload = 64;
constexpr int untimed_calls = 2;

std::int64_t in_whole(std::int64_t unit, std::int64_t bytes) { return (bytes + unit - 1) / unit * unit; }

/// A send or receive buffer, which starts on a page. With a GPU, MPI gets a copy in the device's memory.
class TransferBuffer {
 public:
  /// It lies at `place`, unless that is null.
  TransferBuffer(std::int64_t bytes, std::byte* place, const std::shared_ptr<gpu::Runtime>& gpu)
      : storage_(place == nullptr ? static_cast<std::size_t>(bytes + page_bytes) : 0) {
    if (place == nullptr)
      place = storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) % page_bytes;
    host_ = {place, static_cast<std::size_t>(bytes)};
    if (!gpu || bytes == 0) return;
    on_device_ = {gpu, bytes};
    stream_ = gpu->make_stream();
  }

  std::span<std::byte> host() const { return host_; }
  std::byte* for_mpi() const { return stream_ ? on_device_.data() : host_.data(); }
  void upload() const {
    if (stream_) stream_->copy_now(on_device_.data(), host_.data(), on_device_.bytes(), gpu::Copy::to_device);
  }
  void download() const {
    if (stream_) stream_->copy_now(host_.data(), on_device_.data(), on_device_.bytes(), gpu::Copy::to_host);
  }

 private:
  std::vector<std::byte> storage_;
  std::span<std::byte> host_;
  gpu::DeviceBuffer<std::byte> on_device_;
  std::unique_ptr<gpu::Stream> stream_;
};

/// A library that does not expect a device's address crashes on one. MPICH and Open MPI both have this query,
/// though the standard does not.
void require_library_for_gpu() {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  if (query == nullptr)
    throw Unavailable(
        "the MPI library does not say whether it takes GPU buffers: it has no MPIX_Query_cuda_support");
  if (query() == 0)
    throw Unavailable("the MPI library takes no GPU buffers: MPIX_Query_cuda_support gives 0");
}

bool is_member(const Communicator& world, TransferPlan::Members members) {
  using enum TransferPlan::Members;
  if (members == ends) return world.is_root() || world.rank() == world.size() - 1;
  return members == all || world.rank() < world.size() / 2 * 2;
}

class TransferMeasurement final : public RankMeasurement {
 public:
  TransferMeasurement(const Communicator& job, const TransferPlan& plan, std::int64_t bytes)
      : RankMeasurement(job),
        plan_(plan),
        is_member_(is_member(job, plan.members)),
        ranks_(job.split(is_member_ ? 0 : 1)),
        transfer_(is_member_ ? plan.make({ranks_.rank(), ranks_.size(), bytes, plan.element}) : Transfer{}),
        payload_(plan.element, job.size(), transfer_.adds, seed()) {
    // The payload and its messages know ranks by their numbers in the job.
    const std::vector<int> in_job = ranks_.allgather(job.rank());
    for (Payload::Part& part : transfer_.received) {
      if (part.source >= 0) part.source = in_job[static_cast<std::size_t>(part.source)];
      received_bytes_ += part.bytes;
    }
    allocate();
    write_payload();
    blank();
  }

  Overhead overhead() const override { return overhead_; }

 private:
  /// How much further into the send buffer each call starts.
  std::int64_t step() const { return transfer_.burst * Payload::line_bytes; }

  void write_payload() {
    payload_.write(sent_->host(), world().rank());
    sent_->upload();
    uses_ = 0;
  }

  void blank() {
    payload_.write(received_->host(), Payload::blank);
    received_->upload();
  }

  void require_unmodified() const {
    sent_->download();
    if (!payload_.is_intact(sent_->host(), world().rank()))
      throw WrongResult("the input was modified: the send buffer no longer holds what was written");
  }

  void allocate() {
    const std::int64_t sent =
        in_whole(Payload::line_bytes, transfer_.sent_bytes) + calls_per_payload * step();
    // One more line shows a write past the end.
    const std::int64_t received = in_whole(Payload::line_bytes, received_bytes_) + Payload::line_bytes;
    transfer_.received.push_back(
        {.at = received_bytes_, .bytes = received - received_bytes_, .from = received_bytes_});
    const Exposed exposed = transfer_.exposed;
    const std::int64_t offered = exposed == Exposed::sent       ? sent
                                 : exposed == Exposed::received ? received
                                                                : 0;

    // A library may stage a collective's data in buffers of its own.
    require_node_memory(world(), (plan_.members == TransferPlan::Members::all ? 2.0 : 1.0) *
                                     static_cast<double>(sent + received));
    world().agree([&] {
      if (const auto size = static_cast<double>(offered); size > mpi::free_shared_memory())
        throw Unavailable("/dev/shm has no room for a window of " + format_rate(size, "B") +
                          ": use smaller --bytes");
    });
    site_.ranks = dynamic_cast<mpi::detail::NativeTransport&>(ranks_.transport()).handle();
    if (exposed != Exposed::no_window) {
      window_.emplace(site_.ranks, mpi::detail::Window::Kind::distributed, in_whole(page_bytes, offered), 1);
      window_->lock_all();
      site_.window = window_->get();
    }
    const int device_index = world().node_rank();
    world().agree([&] {
      std::shared_ptr<gpu::Runtime> gpu;
      if (plan_.device == Device::gpu) require_library_for_gpu();
      if (plan_.device && is_member_)
        gpu = gpu::open_runtime({.device = *plan_.device, .device_index = device_index});
      sent_.emplace(sent, exposed == Exposed::sent ? window_->local() : nullptr, gpu);
      received_.emplace(received, exposed == Exposed::received ? window_->local() : nullptr, gpu);
    });
    site_.received = received_->for_mpi();
  }

  void begin_round() override {
    for (CallTimes* times : {&calls_, &overlapped_, &unhidden_}) times->clear();
    slowest_ = 0;
    iterations_ = 0;
  }

  std::optional<double> run_rank(std::int64_t iterations) override {
    double seconds = 0;
    const double wall_seconds = time_calls(is_member_ ? iterations : 0, [&] {
      if (uses_ + (plan_.overlaps ? 2 : 1) > calls_per_payload) {
        check_call([&] { require_unmodified(); });
        payload_.renew();
        write_payload();
      }
      while (uses_ < untimed_calls) checked_call([&] { call_and_wait([] {}); });
      const double call_seconds = transfer_.share_of_time * checked_call([&] { call_and_wait([] {}); });
      calls_.add(call_seconds);
      seconds += call_seconds;
      if (plan_.overlaps) overlap_with(ranks_.allreduce(call_seconds, mpi::Reduce::max));
    });
    slowest_ += world().allreduce(seconds, mpi::Reduce::max);
    iterations_ += iterations;
    overhead_.seconds += world().broadcast(wall_seconds - seconds);
    return is_member_ && transfer_.is_timed ? std::optional(seconds) : std::nullopt;
  }

  void call_and_wait(const auto& meanwhile) {
    if (!plan_.overlaps) return transfer_.call(site_);
    MPI_Request request = MPI_REQUEST_NULL;
    Transfer::Site site = site_;
    site.request = &request;
    transfer_.call(site);
    meanwhile();
    WAVEBENCH_MPI_CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
  }

  /// Makes the collective again, and stays busy outside MPI for as long as it took alone.
  void overlap_with(double seconds) {
    double busy = 0;
    const double total = checked_call([&] {
      call_and_wait([&] {
        const auto start = std::chrono::steady_clock::now();
        do busy = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        while (busy < seconds);
      });
    });
    overlapped_.add(total);
    unhidden_.add(total - busy);
  }

  /// Returns this rank's seconds, or 0 if it is not timed.
  double checked_call(const auto& call) {
    site_.shift = uses_++ * step();
    site_.sent = sent_->for_mpi() + site_.shift;
    if (transfer_.adds) blank();
    line_up();
    const double seconds = time_calls(1, call);
    const std::uint64_t on_return = last_received();
    wait_for_the_others();
    const bool came_late = last_received() != on_return;
    received_->download();
    check_call([&] {
      for (Payload::Part part : transfer_.received) {
        part.from += site_.shift;
        payload_.require(received_->host(), part);
      }
      if (came_late)
        throw WrongResult("wrong data: the receive buffer was filled after the call had completed");
    });
    return transfer_.is_timed ? seconds : 0;
  }

  /// Starts a call as it would start in a loop with no checks. Ranks leave a barrier unevenly if they reach
  /// it unevenly, so a first one takes up the differences between their checks.
  void line_up() {
    sync_window();
    ranks_.barrier();
    if (transfer_.partner) return signal(!transfer_.is_timed);
    ranks_.barrier();
  }

  /// Keeps every rank in MPI, and its check off the memory bus, until no clock runs. A partner waits in
  /// silence, since a barrier's message would reach the timed rank during its call.
  void wait_for_the_others() {
    if (transfer_.partner) signal(transfer_.is_timed);
    if (!transfer_.partner || ranks_.size() > 2) ranks_.barrier();
    sync_window();
  }

  void signal(bool sends) const {
    constexpr int tag = 99;
    if (sends)
      return WAVEBENCH_MPI_CALL(MPI_Send, nullptr, 0, MPI_BYTE, *transfer_.partner, tag, site_.ranks);
    WAVEBENCH_MPI_CALL(MPI_Recv, nullptr, 0, MPI_BYTE, *transfer_.partner, tag, site_.ranks,
                       MPI_STATUS_IGNORE);
  }

  void sync_window() const {
    if (window_) WAVEBENCH_MPI_CALL(MPI_Win_sync, site_.window);
  }

  /// The end of the data in host memory. A call that returned before its work was done would be timed short.
  std::uint64_t last_received() const {
    std::uint64_t word = 0;
    if (transfer_.exposed == Exposed::received) return word;
    std::memcpy(&word, received_->host().data() + std::max<std::int64_t>(received_bytes_ - 8, 0),
                sizeof word);
    return word;
  }

  Findings check_ranks() override {
    world().agree([&] { require_unmodified(); });
    if (plan_.device == Device::host) world().agree([] { throw Unavailable(right_on_host); });
    Findings findings{.items = transfer_.messages, .bytes = transfer_.bytes, .counters = calls_.counters()};
    if (transfer_.messages > 0) findings.labels["item"] = "msg";
    if (transfer_.bus_bytes > 0)
      findings.counters["bus_bytes_per_second"] =
          transfer_.bus_bytes * static_cast<double>(iterations_) / slowest_;
    if (plan_.overlaps) {
      findings.counters["overlapped_seconds"] = overlapped_.quantile(0.5);
      findings.counters["overlap"] = std::max(0.0, 1 - unhidden_.quantile(0.5) / calls_.quantile(0.5));
    }
    return findings;
  }

  TransferPlan plan_;
  bool is_member_;
  Communicator ranks_;  ///< The members, or else the rest.
  Transfer transfer_;
  Payload payload_;
  std::int64_t received_bytes_ = 0;
  std::optional<mpi::detail::Window> window_;
  std::optional<TransferBuffer> sent_;
  std::optional<TransferBuffer> received_;
  Transfer::Site site_;
  int uses_ = 0;  ///< Of the present payload.
  Overhead overhead_;
  // Of the round.
  double slowest_ = 0;
  std::int64_t iterations_ = 0;
  CallTimes calls_{ranks_};
  CallTimes overlapped_{ranks_};
  CallTimes unhidden_{ranks_};  ///< What an overlapped call took beyond its computing.
};

}  // namespace

std::unique_ptr<Measurement> measure_transfer(const Communicator& world, const TransferPlan& plan,
                                              std::int64_t bytes) {
  return std::make_unique<TransferMeasurement>(world, plan, bytes);
}

}  // namespace wavebench
