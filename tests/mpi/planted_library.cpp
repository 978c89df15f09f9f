// Preloaded into a job's ranks, this makes a faulty MPI library out of a sound one, through the profiling
// interface. PLANTED lists the faults, each between commas. Most show only for rare arguments, as real ones
// do.
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace {

bool planted(const char* fault) {
  const char* chosen = std::getenv("PLANTED");
  return chosen != nullptr && std::strstr(chosen, (',' + std::string(fault) + ',').c_str()) != nullptr;
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return size;
}

bool is_derived(MPI_Datatype type) {
  int unused = 0;
  int combiner = 0;
  PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
  return combiner != MPI_COMBINER_NAMED;
}

/// Changes the lowest bit of one element of a predefined type.
int spoil(int code, bool applies, void* buffer, std::int64_t element, MPI_Datatype type) {
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(type, &lower, &extent);
  if (applies && element >= 0 && !is_derived(type)) static_cast<char*>(buffer)[element * extent] ^= 1;
  return code;
}

void end_rank_1(int count) {
  if (rank_in(MPI_COMM_WORLD) != 1 || count != 1025) return;
  if (planted("segfault")) std::raise(SIGSEGV);
  if (planted("killed")) std::raise(SIGKILL);
  if (planted("stopped")) std::raise(SIGSTOP);
  if (planted("exits")) std::exit(0);
  while (planted("sleeps")) pause();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

int MPI_Get_library_version(char* text, int* length) {
  if (!planted("later-release")) return PMPI_Get_library_version(text, length);
  *length = std::snprintf(text, MPI_MAX_LIBRARY_VERSION_STRING, "MPICH Version:\t9.1\n");
  return MPI_SUCCESS;
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
#ifdef OPEN_MPI  // Each library is known to mistake the sign of another type.
  const auto [known_type, mistaken_for] = std::pair(MPI_OFFSET, MPI_UINT64_T);
#else
  const auto [known_type, mistaken_for] = std::pair(MPI_UNSIGNED, MPI_INT);
#endif
  const bool has_known_bug = type == known_type && op == MPI_MAX;
  if (has_known_bug && planted("known-order")) type = mistaken_for;
  const int code = PMPI_Allreduce(in, out, count, type, op, comm);
  if ((planted("zero-sums") && op == MPI_SUM && (type == MPI_FLOAT || type == MPI_DOUBLE)) ||
      (planted("zero-max") && has_known_bug))
    std::memset(out, 0, static_cast<std::size_t>(count) * static_cast<std::size_t>(size_of(type)));
  return spoil(code, planted("last-max") && has_known_bug && count > 30, out, count - 1, type);
}

int MPI_Iallreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   MPI_Request* request) {
  return PMPI_Iallreduce(in, out, count, type,
                         planted("bitwise-and") && op == MPI_LAND && type == MPI_SHORT ? MPI_BAND : op, comm,
                         request);
}

int MPI_Reduce_local(const void* in, void* in_out, int count, MPI_Datatype type, MPI_Op op) {
  const int code = PMPI_Reduce_local(in, in_out, count, type, op);
  for (int i = 0; planted("single-precision") && type == MPI_DOUBLE && op == MPI_SUM && i < count; ++i) {
    double& value = static_cast<double*>(in_out)[i];
    value = static_cast<float>(value);
  }
  return code;
}

int MPI_Scan(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return (planted("exclusive-scan") && op == MPI_PROD ? PMPI_Exscan : PMPI_Scan)(in, out, count, type, op,
                                                                                 comm);
}

int MPI_Exscan(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return (planted("inclusive-scan") && in == MPI_IN_PLACE ? PMPI_Scan : PMPI_Exscan)(in, out, count, type, op,
                                                                                     comm);
}

int MPI_Reduce_scatter_block(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
  return PMPI_Reduce_scatter_block(
      in, out, count, type, planted("minloc") && op == MPI_MAXLOC && type == MPI_2INT ? MPI_MINLOC : op,
      comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  end_rank_1(count);
  if (planted("error-code") && count == 1025) return MPI_ERR_INTERN;
  const bool is_long = std::int64_t{count} * size_of(type) > (2 << 20);
  return spoil(PMPI_Bcast(data, count, type, root, comm),
               planted("long-message") && is_long && rank_in(comm) != root, data, count - 1, type);
}

int MPI_Gather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count, MPI_Datatype type,
               int root, MPI_Comm comm) {
  const int code = PMPI_Gather(in, in_count, in_type, out, count, type, root, comm);
  return spoil(code, planted("other-root") && root > 0 && in == MPI_IN_PLACE, out, count - 1, type);
}

int MPI_Scatter(const void* in, int in_count, MPI_Datatype in_type, void* out, int count, MPI_Datatype type,
                int root, MPI_Comm comm) {
  const int code = PMPI_Scatter(in, in_count, in_type, out, count, type, root, comm);
  return spoil(code, planted("overrun") && out != MPI_IN_PLACE && count % 2 == 1, out, count, type);
}

int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count, MPI_Datatype type,
                  MPI_Comm comm) {
  const int code = PMPI_Allgather(in, in_count, in_type, out, count, type, comm);
  return spoil(code, planted("odd-address") && reinterpret_cast<std::uintptr_t>(out) % 2 == 1, out, count - 1,
               type);
}

int MPI_Allgatherv(const void* in, int in_count, MPI_Datatype in_type, void* out, const int counts[],
                   const int places[], MPI_Datatype type, MPI_Comm comm) {
  const int code = PMPI_Allgatherv(in, in_count, in_type, out, counts, places, type, comm);
  return spoil(code, planted("empty-part") && in_count == 0 && counts[0] > 0, out, places[0], type);
}

int MPI_Alltoall(const void* in, int in_count, MPI_Datatype in_type, void* out, int count, MPI_Datatype type,
                 MPI_Comm comm) {
  const int code = PMPI_Alltoall(in, in_count, in_type, out, count, type, comm);
  return spoil(code, planted("send-buffer") && in != MPI_IN_PLACE, const_cast<void*>(in), in_count - 1,
               in_type);
}

int MPI_Alltoallw(const void* in, const int in_counts[], const int in_places[], const MPI_Datatype in_types[],
                  void* out, const int counts[], const int places[], const MPI_Datatype types[],
                  MPI_Comm comm) {
  const int code = PMPI_Alltoallw(in, in_counts, in_places, in_types, out, counts, places, types, comm);
  int is_inter = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  return spoil(code, planted("intercomm") && is_inter != 0, static_cast<char*>(out) + places[0],
               counts[0] - 1, types[0]);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  return PMPI_Ibarrier(planted("no-barrier") ? MPI_COMM_SELF : comm, request);
}

int MPI_Neighbor_allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count,
                           MPI_Datatype type, MPI_Comm comm) {
  int topology = 0;
  PMPI_Topo_test(comm, &topology);
  if (planted("graph") && topology == MPI_GRAPH) return MPI_SUCCESS;
  return PMPI_Neighbor_allgather(in, in_count, in_type, out, count, type, comm);
}

int MPI_Ssend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  return (planted("eager") ? PMPI_Send : PMPI_Ssend)(data, count, type, to, tag, comm);
}

int MPI_Rsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  const bool is_at_switch = std::int64_t{count} * size_of(type) == 8192;
  return PMPI_Rsend(data, planted("protocol-switch") && is_at_switch ? count - 1 : count, type, to, tag,
                    comm);
}

int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int tag, int from, int wanted,
                         MPI_Comm comm, MPI_Status* status) {
  if (planted("derived-type") && is_derived(type)) count = std::max(0, count - 1);
  return PMPI_Sendrecv_replace(data, count, type, to, tag, from, wanted, comm, status);
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
  const int code = PMPI_Probe(from, tag, comm, status);
  if (planted("status") && from == MPI_ANY_SOURCE) status->MPI_SOURCE = 0;
  return code;
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  const int code = PMPI_Waitany(count, requests, index, status);
  if (planted("index")) *index = 0;
  return code;
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int to, MPI_Aint place, int far_count,
            MPI_Datatype far_type, MPI_Win window) {
  int* flavour = nullptr;
  int is_set = 0;
  PMPI_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, static_cast<void*>(&flavour), &is_set);
  if (planted("dynamic-window") && *flavour == MPI_WIN_FLAVOR_DYNAMIC) return MPI_SUCCESS;
  while (planted("put-sleeps")) pause();
  return PMPI_Put(data, count, type, to, place, far_count, far_type, window);
}

int MPI_Accumulate(const void* data, int count, MPI_Datatype type, int to, MPI_Aint place, int far_count,
                   MPI_Datatype far_type, MPI_Op op, MPI_Win window) {
  if (planted("replace") && op == MPI_SUM && type == MPI_FLOAT) op = MPI_REPLACE;
  return PMPI_Accumulate(data, count, type, to, place, far_count, far_type, op, window);
}

int MPI_Compare_and_swap(const void* data, const void* expected, void* result, MPI_Datatype type, int to,
                         MPI_Aint place, MPI_Win window) {
  if (planted("always-swaps")) return PMPI_Fetch_and_op(data, result, type, to, place, MPI_REPLACE, window);
  return PMPI_Compare_and_swap(data, expected, result, type, to, place, window);
}

int MPI_Win_lock(int kind, int rank, int assertions, MPI_Win window) {
  return PMPI_Win_lock(planted("shared-lock") ? MPI_LOCK_SHARED : kind, rank, assertions, window);
}

int MPI_File_write_at_all(MPI_File file, MPI_Offset offset, const void* data, int count, MPI_Datatype type,
                          MPI_Status* status) {
  return PMPI_File_write_at_all(file, planted("file-offset") && offset > 0 ? offset + 1 : offset, data, count,
                                type, status);
}

int MPI_File_read_ordered(MPI_File file, void* data, int count, MPI_Datatype type, MPI_Status* status) {
  return spoil(PMPI_File_read_ordered(file, data, count, type, status), planted("file-read") && count > 1000,
               data, 1000, type);
}

int MPI_Type_create_indexed_block(int count, int length, const int places[], MPI_Datatype element,
                                  MPI_Datatype* type) {
  std::vector<int> own(places, places + count);
  if (planted("constructor")) std::ranges::sort(own);
  return PMPI_Type_create_indexed_block(count, length, own.data(), element, type);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
