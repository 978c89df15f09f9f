// Preloaded into a job's ranks, this plants the fault that FAULTY_MPI names, through MPI's profiling
// interface.
#include <dlfcn.h>
#include <mpi.h>
#include <sys/statvfs.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace {

bool planted(std::string_view fault) {
  const char* chosen = std::getenv("FAULTY_MPI");
  return chosen != nullptr && fault == chosen;
}

bool on_rank_1(std::string_view fault) {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 1 && planted(fault);
}

/// With "wrong", only the first scatter does anything, so every later one leaves stale data.
bool skips_scatter() {
  static int calls = 0;
  if (on_rank_1("crash")) std::raise(SIGKILL);
  return planted("wrong") && ++calls > 1;
}

/// With "rare", every 50th sum and scatter leaves its last value wrong, on rank 1 alone.
int spoil_rarely(int code, void* result, int count, MPI_Datatype type) {
  static int calls = 0;
  int size = 0;
  PMPI_Type_size(type, &size);
  if (on_rank_1("rare") && ++calls % 50 == 0) static_cast<char*>(result)[count * size - 1] ^= 1;
  return code;
}

bool spoils_windows() { return planted("wrong") || planted("wrong-windows"); }

// An odd period meets the timed barriers as well as those between them.
constexpr int barrier_period = 51;
int barriers = 0;

bool skips_barrier(MPI_Comm ranks) {
  int is_inter = 0;
  PMPI_Comm_test_inter(ranks, &is_inter);
  return planted("rare-barrier") ? ++barriers % barrier_period == 0 : is_inter != 0 && planted("wrong");
}

/// A skipped barrier lets a rank through early only if another is late.
int come_late_to_a_skipped_barrier(int code) {
  if (on_rank_1("rare-barrier") && (barriers + 1) % barrier_period == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return code;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

int MPI_Scatter(const void* all, int count, MPI_Datatype type, void* mine, int own_count,
                MPI_Datatype own_type, int root, MPI_Comm ranks) {
  if (skips_scatter()) return MPI_SUCCESS;
  return spoil_rarely(PMPI_Scatter(all, count, type, mine, own_count, own_type, root, ranks), mine, own_count,
                      own_type);
}

int MPI_Allreduce(const void* mine, void* all, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm ranks) {
  const int code = PMPI_Allreduce(mine, all, count, type, operation, ranks);
  return operation == MPI_SUM ? spoil_rarely(code, all, count, type) : code;
}

int MPI_Gather(const void* mine, int own_count, MPI_Datatype own_type, void* all, int count,
               MPI_Datatype type, int root, MPI_Comm ranks) {
  const int code = PMPI_Gather(mine, own_count, own_type, all, count, type, root, ranks);
  static int calls = 0;
  if (on_rank_1("rare-scribble") && ++calls % 50 == 0) *static_cast<char*>(const_cast<void*>(mine)) ^= 1;
  return code;
}

int MPI_Iscatter(const void* all, int count, MPI_Datatype type, void* mine, int own_count,
                 MPI_Datatype own_type, int root, MPI_Comm ranks, MPI_Request* request) {
  if (skips_scatter()) return MPI_SUCCESS;
  return PMPI_Iscatter(all, count, type, mine, own_count, own_type, root, ranks, request);
}

int MPI_Barrier(MPI_Comm ranks) {
  return skips_barrier(ranks) ? MPI_SUCCESS : come_late_to_a_skipped_barrier(PMPI_Barrier(ranks));
}

int MPI_Ibarrier(MPI_Comm ranks, MPI_Request* request) {
  return skips_barrier(ranks) ? MPI_SUCCESS : PMPI_Ibarrier(ranks, request);
}

int MPI_Fetch_and_op(const void* operand, void* result, MPI_Datatype type, int target, MPI_Aint place,
                     MPI_Op operation, MPI_Win window) {
  static const std::int64_t two = 2;
  if (operation == MPI_SUM && spoils_windows()) operand = &two;
  return PMPI_Fetch_and_op(operand, result, type, target, place, operation, window);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int target, MPI_Aint place, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
  if (spoils_windows()) return MPI_SUCCESS;
  return PMPI_Put(data, count, type, target, place, target_count, target_type, window);
}

int MPI_Get(void* data, int count, MPI_Datatype type, int target, MPI_Aint place, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
  if (type == MPI_BYTE && count == 16 && planted("misplaced-window")) target = 0;
  return PMPI_Get(data, count, type, target, place, target_count, target_type, window);
}

// Not a fault but its cure.
int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm ranks, void* base, MPI_Win* window) {
  if (planted("padded-windows") || planted("misplaced-window")) size = (size + 63) / 64 * 64;
  return PMPI_Win_allocate(size, unit, info, ranks, base, window);
}

int MPI_Win_sync(MPI_Win window) { return on_rank_1("call-fails") ? MPI_ERR_WIN : PMPI_Win_sync(window); }

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void* data, int count, MPI_Datatype type,
                      MPI_Status* status) {
  if (on_rank_1("disk-full")) return MPI_ERR_NO_SPACE;
  const int code = PMPI_File_write_at(file, offset, data, count, type, status);
  if (on_rank_1("crash")) std::raise(SIGKILL);
  if (on_rank_1("terminate")) std::raise(SIGTERM);
  return code;
}

int statvfs(const char* path, struct statvfs* result) noexcept {
  const int code =
      reinterpret_cast<int (*)(const char*, struct statvfs*)>(dlsym(RTLD_NEXT, "statvfs"))(path, result);
  int started = 0;  // The library itself needs room to start.
  PMPI_Initialized(&started);
  if (started != 0 && planted("shm-full") && std::string_view(path) == "/dev/shm") result->f_bavail = 0;
  return code;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
