// The standard measurements of an MPI library, with the calls that the OSU and Intel benchmarks make.
#include <algorithm>
#include <string>

#include "bench/mpi/mpi_cases.h"
#include "bench/mpi/transfer.h"
#include "mpi/native/handles.h"

namespace wavebench {
namespace {

using Site = Transfer::Site;
using Members = TransferPlan::Members;
using Part = Payload::Part;
using TransferSeat = TransferPlan::Seat;

constexpr int data_tag = 0;
constexpr int receipt_tag = 1;

MPI_Datatype datatype_of(const TransferSeat& seat) {
  return seat.element == Element::f32 ? MPI_FLOAT : seat.element == Element::f64 ? MPI_DOUBLE : MPI_BYTE;
}

int count_of(const TransferSeat& seat) {
  return static_cast<int>(seat.bytes / static_cast<int>(seat.element));
}

/// Messages that are in flight together. Each starts one line further into the send buffer, so they all
/// differ, and each has its own place in the receive buffer, so all can be checked.
struct Burst {
  /// As in OSU's benchmarks.
  static constexpr std::int64_t most_messages = 64;
  /// They receive them all into one buffer, which stays in cache. Fewer large messages keep ours there too,
  /// and this is still over 80 µs of a 200 Gbit/s link.
  static constexpr std::int64_t most_bytes = 2 << 20;

  static Burst stream(std::int64_t bytes) {
    return {bytes, static_cast<int>(std::clamp<std::int64_t>(most_bytes / bytes, 2, most_messages))};
  }

  std::int64_t from(int message) const { return message * Payload::line_bytes; }
  std::int64_t at(int message) const { return message * bytes; }

  /// What a rank needs to send it, to receive it, or both, with rank 0 of a pair holding the clock.
  Transfer between(int partner, bool is_timed, bool sends, bool receives) const {
    Transfer transfer{.sent_bytes = sends ? from(messages - 1) + bytes : 0,
                      .partner = partner,
                      .is_timed = is_timed,
                      .burst = messages,
                      .bytes = static_cast<double>(at(messages))};
    for (int message = 0; receives && message < messages; ++message)
      transfer.received.push_back({at(message), bytes, partner, from(message)});
    return transfer;
  }

  std::int64_t bytes = 0;
  int messages = 1;
};

/// Half of a round trip.
Transfer latency(const TransferSeat& seat) {
  const int other = 1 - seat.rank;
  const int count = count_of(seat);
  const bool leads = seat.rank == 0;
  Transfer transfer = Burst{seat.bytes}.between(other, leads, true, true);
  transfer.share_of_time = 0.5;
  transfer.call = [=](const Site& site) {
    if (leads) WAVEBENCH_MPI_CALL(MPI_Send, site.sent, count, MPI_BYTE, other, data_tag, site.ranks);
    WAVEBENCH_MPI_CALL(MPI_Recv, site.received, count, MPI_BYTE, other, data_tag, site.ranks,
                       MPI_STATUS_IGNORE);
    if (!leads) WAVEBENCH_MPI_CALL(MPI_Send, site.sent, count, MPI_BYTE, other, data_tag, site.ranks);
  };
  return transfer;
}

/// Each rank of the first half streams to one of the second, which sends a receipt, or else its own stream.
Transfer stream(const TransferSeat& seat, bool is_two_way) {
  const Burst burst = Burst::stream(seat.bytes);
  const int pairs = seat.ranks / 2;
  const int other = (seat.rank + pairs) % seat.ranks;
  const int count = count_of(seat);
  const bool leads = seat.rank < pairs;
  const bool sends = leads || is_two_way;
  const bool receives = !leads || is_two_way;
  Transfer transfer = burst.between(other, leads || is_two_way, sends, receives);
  if (is_two_way) transfer.partner.reset();
  transfer.bytes *= is_two_way ? seat.ranks : pairs;
  transfer.call = [=,
                   requests = std::vector<MPI_Request>(2 * Burst::most_messages)](const Site& site) mutable {
    MPI_Request* next = requests.data();
    for (int message = 0; receives && message < burst.messages; ++message)
      WAVEBENCH_MPI_CALL(MPI_Irecv, site.received + burst.at(message), count, MPI_BYTE, other, data_tag,
                         site.ranks, next++);
    for (int message = 0; sends && message < burst.messages; ++message)
      WAVEBENCH_MPI_CALL(MPI_Isend, site.sent + burst.from(message), count, MPI_BYTE, other, data_tag,
                         site.ranks, next++);
    MPI_Status statuses[2 * Burst::most_messages];
    WAVEBENCH_MPI_CALL(MPI_Waitall, static_cast<int>(next - requests.data()), requests.data(), statuses);
    if (!sends) WAVEBENCH_MPI_CALL(MPI_Send, nullptr, 0, MPI_BYTE, other, receipt_tag, site.ranks);
    if (!receives)
      WAVEBENCH_MPI_CALL(MPI_Recv, nullptr, 0, MPI_BYTE, other, receipt_tag, site.ranks, MPI_STATUS_IGNORE);
  };
  return transfer;
}

Transfer bandwidth(const TransferSeat& seat) { return stream(seat, false); }
Transfer two_way_bandwidth(const TransferSeat& seat) { return stream(seat, true); }

Transfer message_rate(const TransferSeat& seat) {
  Transfer transfer = bandwidth(seat);
  transfer.messages = transfer.bytes / static_cast<double>(seat.bytes);
  return transfer;
}

enum class Access { put, get, accumulate };

/// Rank 0 makes one access to the other's window, or a burst of them, and flushes.
template <Access access, bool streams>
Transfer one_sided(const TransferSeat& seat) {
  using enum Transfer::Exposed;
  const Burst burst = streams ? Burst::stream(seat.bytes) : Burst{seat.bytes};
  const bool is_origin = seat.rank == 0;
  const bool sends = is_origin != (access == Access::get);
  Transfer transfer = burst.between(1 - seat.rank, is_origin, sends, !sends);
  transfer.exposed = is_origin ? nothing : sends ? sent : received;
  transfer.adds = access == Access::accumulate;
  if (!is_origin) return transfer;
  transfer.call = [=, count = count_of(seat), type = datatype_of(seat)](const Site& site) {
    for (int message = 0; message < burst.messages; ++message) {
      const std::int64_t from = burst.from(message);
      const std::int64_t at = burst.at(message);
      if constexpr (access == Access::put) {
        WAVEBENCH_MPI_CALL(MPI_Put, site.sent + from, count, type, 1, at, count, type, site.window);
      } else if constexpr (access == Access::get) {
        WAVEBENCH_MPI_CALL(MPI_Get, site.received + at, count, type, 1, site.shift + from, count, type,
                           site.window);
      } else {
        WAVEBENCH_MPI_CALL(MPI_Accumulate, site.sent + from, count, type, 1, at, count, type, MPI_SUM,
                           site.window);
      }
    }
    WAVEBENCH_MPI_CALL(MPI_Win_flush, 1, site.window);
  };
  return transfer;
}

/// Calls the blocking collective, or starts its nonblocking twin.
#define WAVEBENCH_COLLECTIVE(site, blocking, immediate, ...)                           \
  ((site).request == nullptr ? WAVEBENCH_MPI_CALL(blocking, __VA_ARGS__, (site).ranks) \
                             : WAVEBENCH_MPI_CALL(immediate, __VA_ARGS__, (site).ranks, (site).request))

/// Each rank has `bytes` to send. Bus bandwidth is NCCL's measure: `bus_factor` is how many times those bytes
/// must cross a rank's link, so the figure can be held against the link's speed at any number of ranks.
Transfer collective(const TransferSeat& seat, std::int64_t bytes, double bus_factor) {
  const auto size = static_cast<double>(bytes);
  return {.sent_bytes = bytes,

          .bytes = size,
          .bus_bytes = seat.ranks > 1 ? bus_factor * size : 0};
}

double others_share(const TransferSeat& seat) { return (seat.ranks - 1.0) / seat.ranks; }

Transfer allreduce(const TransferSeat& seat) {
  Transfer transfer = collective(seat, seat.bytes, 2 * others_share(seat));
  transfer.received = {Part{.bytes = seat.bytes, .source = Payload::sum}};
  transfer.call = [count = count_of(seat), type = datatype_of(seat)](const Site& site) {
    WAVEBENCH_COLLECTIVE(site, MPI_Allreduce, MPI_Iallreduce, site.sent, site.received, count, type, MPI_SUM);
  };
  return transfer;
}

Transfer reduce(const TransferSeat& seat) {
  Transfer transfer = collective(seat, seat.bytes, 1);
  if (seat.rank == 0) transfer.received = {Part{.bytes = seat.bytes, .source = Payload::sum}};
  transfer.call = [count = count_of(seat), type = datatype_of(seat)](const Site& site) {
    WAVEBENCH_COLLECTIVE(site, MPI_Reduce, MPI_Ireduce, site.sent, site.received, count, type, MPI_SUM, 0);
  };
  return transfer;
}

/// The sum is shared out evenly, and the first ranks take what is left over.
Transfer reduce_scatter(const TransferSeat& seat) {
  const std::int64_t item = static_cast<int>(seat.element);
  const int least = count_of(seat) / seat.ranks;
  const int left_over = count_of(seat) % seat.ranks;
  std::vector<int> counts(static_cast<std::size_t>(seat.ranks), least);
  std::fill_n(counts.begin(), left_over, least + 1);
  Transfer transfer = collective(seat, seat.bytes, others_share(seat));
  transfer.received = {Part{.bytes = item * counts[static_cast<std::size_t>(seat.rank)],
                            .source = Payload::sum,
                            .from = item * (seat.rank * least + std::min(seat.rank, left_over))}};
  transfer.call = [counts, type = datatype_of(seat)](const Site& site) {
    WAVEBENCH_COLLECTIVE(site, MPI_Reduce_scatter, MPI_Ireduce_scatter, site.sent, site.received,
                         counts.data(), type, MPI_SUM);
  };
  return transfer;
}

/// Each rank sends `bytes` to each.
Transfer alltoall(const TransferSeat& seat) {
  Transfer transfer = collective(seat, seat.ranks * seat.bytes, others_share(seat));
  for (int source = 0; source < seat.ranks; ++source)
    transfer.received.push_back({source * seat.bytes, seat.bytes, source, seat.rank * seat.bytes});
  transfer.call = [count = count_of(seat)](const Site& site) {
    WAVEBENCH_COLLECTIVE(site, MPI_Alltoall, MPI_Ialltoall, site.sent, count, MPI_BYTE, site.received, count,
                         MPI_BYTE);
  };
  return transfer;
}

Transfer broadcast(const TransferSeat& seat) {
  const bool is_root = seat.rank == 0;
  Transfer transfer = collective(seat, seat.bytes, 1);
  if (!is_root) {
    transfer.sent_bytes = 0;
    transfer.received = {Part{.bytes = seat.bytes, .source = 0}};
  }
  transfer.call = [is_root, count = count_of(seat)](const Site& site) {
    WAVEBENCH_COLLECTIVE(site, MPI_Bcast, MPI_Ibcast, is_root ? site.sent : site.received, count, MPI_BYTE,
                         0);
  };
  return transfer;
}

#undef WAVEBENCH_COLLECTIVE

}  // namespace

void add_transfer_cases(RankCases& cases, Device device) {
  const auto add = [&](const std::string& name, const TransferPlan& plan,
                       const RankCases::Sizes& quick = {}) {
    const RankCases::Shape common{.least_ranks = plan.members == Members::all ? 1 : 2,
                                  .unit = static_cast<int>(plan.element)};
    const bool has_fewer_sizes = plan.overlaps || plan.device;
    for (const RankCases::Shape& shape :
         cases.at_each_size(common, has_fewer_sizes ? three_sizes : message_sizes, quick)) {
      cases.add(name, shape,
                [=](const mpi::Communicator& world) { return measure_transfer(world, plan, shape.bytes); });
    }
  };
  using enum Access;
  using enum Members;
  using enum Element;
  constexpr std::int64_t small = 8;
  constexpr std::int64_t middling = 32 << 10;
  constexpr std::int64_t large = 1 << 20;

  add("latency", {latency, ends}, three_sizes);
  add("bandwidth", {bandwidth, ends}, three_sizes);
  add("bandwidth/two-way", {two_way_bandwidth, ends}, {large});
  add("message-rate", {message_rate, pairs}, {small});

  add("allreduce/float", {allreduce, all, f32}, three_sizes);
  add("allreduce/double", {allreduce, all, f64});
  add("reduce", {reduce, all, f32}, {middling});
  add("reduce-scatter", {reduce_scatter, all, f32}, {middling});
  add("alltoall", {alltoall}, three_sizes);

  add("overlap/allreduce", {.make = allreduce, .element = f32, .overlaps = true}, {large});
  add("overlap/reduce", {.make = reduce, .element = f32, .overlaps = true});
  add("overlap/reduce-scatter", {.make = reduce_scatter, .element = f32, .overlaps = true});
  add("overlap/alltoall", {.make = alltoall, .overlaps = true});
  add("overlap/broadcast", {.make = broadcast, .overlaps = true});

  add("put", {one_sided<put, false>, ends}, {small});
  add("put/stream", {one_sided<put, true>, ends});
  add("get", {one_sided<get, false>, ends}, {small});
  add("get/stream", {one_sided<get, true>, ends});
  add("accumulate", {one_sided<accumulate, false>, ends, f64}, {small});

  add("latency/gpu", {.make = latency, .members = ends, .device = device}, {small});
  add("bandwidth/gpu", {.make = bandwidth, .members = ends, .device = device});
  add("bandwidth/two-way/gpu", {.make = two_way_bandwidth, .members = ends, .device = device});
  add("allreduce/float/gpu", {.make = allreduce, .element = f32, .device = device});
  add("alltoall/gpu", {.make = alltoall, .device = device});
}

}  // namespace wavebench
