// Preloaded into a job's ranks, this spoils one in every few of the calls that bench_mpi's transfers time,
// through MPI's profiling interface. FAULTY_TRANSFERS names the faults.
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string_view>
#include <thread>
#include <vector>

namespace {

bool is_planted(std::string_view fault) {
  const char* chosen = std::getenv("FAULTY_TRANSFERS");
  return chosen != nullptr && std::string_view(chosen).find(fault) != std::string_view::npos;
}

bool is_due(std::string_view fault) {
  constexpr int period = 7;
  static std::map<std::string_view, int> calls;
  return is_planted(fault) && ++calls[fault] % period == 0;
}

std::size_t bytes_in(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return static_cast<std::size_t>(count) * static_cast<std::size_t>(size);
}

/// The program's own bookkeeping is left alone: the tests give the transfers this size, and it has no other.
bool is_payload(std::size_t bytes) { return bytes > 0 && bytes % 5000 == 0; }

/// What the library sends in place of `data`: with "corrupt" one bit is wrong, and with "stale" it is the
/// message before. A copy outlives the burst of calls that it is part of.
const void* spoiled(const void* data, std::size_t bytes) {
  static std::deque<std::vector<std::byte>> sent;
  if (!is_payload(bytes)) return data;
  if (is_due("stale") && !sent.empty() && sent.back().size() == bytes) return sent.back().data();
  const auto* first = static_cast<const std::byte*>(data);
  std::vector<std::byte>& copy = sent.emplace_back(first, first + bytes);
  if (is_due("corrupt")) copy[bytes - 1] ^= std::byte{0x40};
  if (sent.size() > 1000) sent.pop_front();
  return copy.data();
}

/// Where the library delivers in place of `buffer`: with "drop" nowhere that the program sees.
void* diverted(void* buffer, std::size_t bytes) {
  static std::vector<std::byte> bin(1 << 20);
  return is_payload(bytes) && is_due("drop") ? bin.data() : buffer;
}

/// With "late", an alltoall's last bytes arrive only in the barrier after it.
std::byte* late_place = nullptr;
std::byte late_bytes[8];

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
  // Every 20th answer of the far rank takes 30 ms.
  static int calls = 0;
  if (is_planted("stall") && to == 0 && is_payload(bytes_in(count, type)) && ++calls % 20 == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  return PMPI_Send(spoiled(data, bytes_in(count, type)), count, type, to, tag, ranks);
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
             MPI_Status* status) {
  const std::size_t bytes = bytes_in(count, type);
  if (is_payload(bytes) && is_due("overrun")) static_cast<std::byte*>(data)[bytes] = std::byte{0};
  return PMPI_Recv(diverted(data, bytes), count, type, from, tag, ranks, status);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  const void* chosen = spoiled(data, bytes_in(count, type));
  return PMPI_Isend(chosen, count, type, to, tag, ranks, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  return PMPI_Irecv(diverted(data, bytes_in(count, type)), count, type, from, tag, ranks, request);
}

int MPI_Allreduce(const void* mine, void* sum, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm ranks) {
  const std::size_t bytes = bytes_in(count, type);
  if (operation != MPI_SUM || !is_payload(bytes))
    return PMPI_Allreduce(mine, sum, count, type, operation, ranks);
  const int code = PMPI_Allreduce(spoiled(mine, bytes), diverted(sum, bytes), count, type, operation, ranks);
  if (is_planted("zero-sums")) std::memset(sum, 0, bytes);
  if (type == MPI_DOUBLE && is_planted("single-precision")) {
    auto* values = static_cast<double*>(sum);
    std::transform(values, values + count, values, [](double value) { return static_cast<float>(value); });
  }
  return code;
}

int MPI_Iallreduce(const void* mine, void* sum, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm ranks, MPI_Request* request) {
  const std::size_t bytes = operation == MPI_SUM ? bytes_in(count, type) : 0;
  return PMPI_Iallreduce(spoiled(mine, bytes), diverted(sum, bytes), count, type, operation, ranks, request);
}

int MPI_Reduce(const void* mine, void* sum, int count, MPI_Datatype type, MPI_Op operation, int root,
               MPI_Comm ranks) {
  const std::size_t bytes = bytes_in(count, type);
  const int code =
      PMPI_Reduce(spoiled(mine, bytes), diverted(sum, bytes), count, type, operation, root, ranks);
  if (is_due("scribble")) std::memset(const_cast<void*>(mine), 0, 4);
  return code;
}

int MPI_Reduce_scatter(const void* mine, void* sum, const int* counts, MPI_Datatype type, MPI_Op operation,
                       MPI_Comm ranks) {
  const std::size_t bytes = bytes_in(counts[0] + counts[1], type);
  return PMPI_Reduce_scatter(spoiled(mine, bytes), diverted(sum, bytes), counts, type, operation, ranks);
}

int MPI_Alltoall(const void* mine, int count, MPI_Datatype type, void* all, int all_count,
                 MPI_Datatype all_type, MPI_Comm ranks) {
  const std::size_t bytes = 2 * bytes_in(count, type);
  const int code =
      PMPI_Alltoall(spoiled(mine, bytes), count, type, diverted(all, bytes), all_count, all_type, ranks);
  auto* first = static_cast<std::byte*>(all);
  if (is_due("swap")) std::swap_ranges(first, first + bytes / 2, first + bytes / 2);
  if (is_due("late")) {
    late_place = first + bytes - sizeof late_bytes;
    std::swap_ranges(late_place, late_place + sizeof late_bytes, late_bytes);
  }
  return code;
}

int MPI_Barrier(MPI_Comm ranks) {
  if (late_place != nullptr) std::memcpy(late_place, late_bytes, sizeof late_bytes);
  late_place = nullptr;
  return PMPI_Barrier(ranks);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int target, MPI_Aint place, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
  if (is_due("drop")) return MPI_SUCCESS;
  return PMPI_Put(spoiled(data, bytes_in(count, type)), count, type, target, place, target_count, target_type,
                  window);
}

int MPI_Get(void* data, int count, MPI_Datatype type, int target, MPI_Aint place, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
  if (is_due("corrupt")) ++place;
  return PMPI_Get(diverted(data, bytes_in(count, type)), count, type, target, place, target_count,
                  target_type, window);
}

int MPI_Accumulate(const void* data, int count, MPI_Datatype type, int target, MPI_Aint place,
                   int target_count, MPI_Datatype target_type, MPI_Op operation, MPI_Win window) {
  if (is_due("drop")) return MPI_SUCCESS;
  if (is_due("repeat"))
    PMPI_Accumulate(data, count, type, target, place, target_count, target_type, operation, window);
  return PMPI_Accumulate(spoiled(data, bytes_in(count, type)), count, type, target, place, target_count,
                         target_type, is_due("replace") ? MPI_REPLACE : operation, window);
}

int MPI_Win_shared_query(MPI_Win window, int rank, MPI_Aint* size, int* unit, void* base) {
  static std::vector<std::byte> own(1 << 20);
  const int code = PMPI_Win_shared_query(window, rank, size, unit, base);
  if (is_planted("unshared")) *static_cast<void**>(base) = own.data();
  return code;
}

int MPIX_Query_cuda_support() { return is_planted("claims-gpu") ? 1 : 0; }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
