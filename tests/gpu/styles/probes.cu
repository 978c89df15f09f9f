#include "probes.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <vector_functions.h>
#include <wavebench/gpu/cuda_engine.h>

#include <memory>

using wavebench::gpu::launch;

namespace {

constexpr unsigned all = 0xffffffff;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw wavebench::Error(cudaGetErrorString(status));
}

/// Device memory of zeros.
std::shared_ptr<double> zeros(int count) {
  double* memory = nullptr;
  check(cudaMalloc(&memory, sizeof(double) * count));
  check(cudaMemset(memory, 0, sizeof(double) * count));
  return {memory, cudaFree};
}

std::vector<double> fetch(const double* memory, int count) {
  std::vector<double> values(count);
  check(cudaMemcpy(values.data(), memory, sizeof(double) * count, cudaMemcpyDeviceToHost));
  return values;
}

std::vector<double> run(void (*kernel)(double*), dim3 grid, dim3 block, int count, std::size_t shared = 0) {
  const auto out = zeros(count);
  launch(kernel, grid, block, shared)(out.get());
  return fetch(out.get(), count);
}

template <class... Values>
__device__ void put(double* out, Values... values) {
  ((*out++ = static_cast<double>(values)), ...);
}

__global__ void places(double* out) {
  if (blockIdx.x == 1 && blockIdx.y == 2 && blockIdx.z == 3 && threadIdx.x == 4 && threadIdx.y == 2 &&
      threadIdx.z == 1) {
    put(out + 1, gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z);
  }
  atomicAdd(out, 1);
}

// Warps are cut from the threads in the order x, y, z, so thread (1, 1, 1) of 8 x 2 x 3 is lane 25.
__global__ void shuffles(double* out) {
  const int rank = (threadIdx.z * 2 + threadIdx.y) * 8 + threadIdx.x;
  if (rank >= 32) return;
  const double own = 100 + rank;
  const double got[] = {__shfl_sync(all, own, 3),         __shfl_sync(all, own, 11, 8),
                        __shfl_up_sync(all, own, 2),      __shfl_up_sync(all, own, 2, 8),
                        __shfl_down_sync(all, own, 6),    __shfl_down_sync(all, own, 7),
                        __shfl_down_sync(all, own, 3, 4), __shfl_xor_sync(all, own, 4),
                        __shfl_xor_sync(all, own, 16, 8), __shfl_xor_sync(all, own, 4, 4)};
  if (rank == 25) memcpy(out, got, sizeof got);
}

__global__ void votes(double* out) {
  const unsigned lane = threadIdx.x;
  const unsigned odd = __ballot_sync(all, lane % 2);
  const int any = __any_sync(all, lane == 31), every = __all_sync(all, lane < 31);
  const unsigned peers = __match_any_sync(all, lane / 4);
  // The two halves shuffle apart, on different lines.
  int across = 0;
  if (lane < 16) {
    across = __shfl_sync(0xffff, lane, 15);
  } else {
    across = __shfl_sync(0xffff0000, lane * 2, 31);
  }
  const bool is_active = (__activemask() >> lane & 1) != 0;
  const int count = __syncthreads_count(lane < 5), both = __syncthreads_and(lane < 5),
            either = __syncthreads_or(lane < 5);
  if (lane == 6) put(out, odd, any != 0, every, peers, across, is_active, count, both, either != 0);
}

__global__ void groups(double* out) {
  namespace cg = cooperative_groups;
  __shared__ int sums[8];
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  int sum = block.thread_rank();
  for (int step = tile.size() / 2; step > 0; step /= 2) sum += tile.shfl_down(sum, step);
  const int ranks = cg::reduce(tile, static_cast<int>(cg::this_grid().thread_rank()), cg::plus<int>());
  if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum;
  cg::sync(block);
  if (block.thread_rank() == 0) put(out, sums[0], sums[5], ranks);
}

__device__ void add_by_swapping(double* total, double value) {
  auto* bits = reinterpret_cast<unsigned long long*>(total);
  unsigned long long seen = *bits, assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
  } while (seen != assumed);
}

__global__ void atomics(double* out) {
  static __shared__ int least, most, bits;
  __shared__ unsigned ring;
  if (threadIdx.x == 0) least = 99, most = bits = ring = 0;
  __syncthreads();
  atomicMin(&least, threadIdx.x + 3);
  atomicMax_block(&most, threadIdx.x);
  atomicOr(&bits, 1 << threadIdx.x % 4);
  atomicInc(&ring, 6);
  add_by_swapping(out, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == 0) put(out + 1, least, most, bits, ring);
}

__device__ unsigned finished_blocks = 0;

/// The last block to finish sums what the others wrote.
template <bool has_fence>
__global__ void last_block(double* out) {
  out[1 + blockIdx.x] = blockIdx.x + 1;
  if (has_fence) __threadfence();
  if (atomicInc(&finished_blocks, gridDim.x - 1) != gridDim.x - 1) return;
  for (unsigned block = 0; block < gridDim.x; ++block)
    out[0] += static_cast<volatile double*>(out)[1 + block];
}

__global__ void mathematics(double* out) {
  float sine = 0, cosine = 0;
  sincospif(1.5F, &sine, &cosine);
  const cuFloatComplex z = cuCmulf(make_cuFloatComplex(1, 2), cuConjf(make_cuFloatComplex(3, 4)));
  put(out, sine, cosine, rsqrt(0.25), __fmaf_rn(2, 3, 4), roundf(__expf(__logf(5))), __saturatef(7), z.x, z.y,
      __float2int_rn(2.5F), __float2int_rd(-0.5F), __float2int_rz(CUDART_INF_F), __float_as_int(1),
      min(3U, 2), max(0.5F, 1.0), __popc(0xf0f), __clz(1), __ffs(8), __brev(2), __umulhi(1U << 31, 6),
      __byte_perm(0x03020100, 0x07060504, 0x0246), alignof(float4), alignof(double2), sizeof(float3),
      alignof(uchar4));
}

__constant__ float weights[3];
__constant__ const float table[] = {0.5F, 0.25F};
__device__ int calls = 40;

__global__ void symbols(double* out) {
  const int digits[] = {3, 1, 4, 1, 5, 9, 2, 6};
  put(out, weights[1], weights[2], table[threadIdx.x + 1], digits[threadIdx.x + 5]);
  calls += 2;
}

std::vector<double> try_symbols() {
  float given[] = {6, 7};
  check(cudaMemcpyToSymbol(weights, given, sizeof given, sizeof(float)));
  int count = 40;
  check(cudaMemcpyToSymbol(calls, &count, sizeof count));
  std::vector<double> found = run(symbols, 1, 1, 4);
  check(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  found.push_back(count);
  return found;
}

/// Neighbouring threads write neighbouring bytes, and some return before the barrier.
__global__ void bytes(double* out) {
  extern __shared__ unsigned char letters[];
  if (threadIdx.x >= 40) return;
  letters[threadIdx.x + (50 << 10)] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) put(out, letters[39 + (50 << 10)]);
}

template <bool has_barrier>
__global__ void warp_steps(double* out) {
  volatile __shared__ int sums[32];
  sums[threadIdx.x] = 1;
  for (unsigned step = 16; step > 0; step /= 2) {
    if (has_barrier) __syncwarp();
    if (threadIdx.x < step) sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + step];
  }
  if (threadIdx.x == 0) put(out, sums[0]);
}

__global__ void doubled(double* out) { out[0] *= 2; }

template <bool waits>
std::vector<double> try_streams() {
  const auto out = zeros(1);
  cudaStream_t first = nullptr, second = nullptr;
  cudaEvent_t copied = nullptr;
  check(cudaStreamCreate(&first));
  check(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  check(cudaEventCreateWithFlags(&copied, cudaEventDisableTiming));
  double value = 21;
  check(cudaMemcpyAsync(out.get(), &value, sizeof value, cudaMemcpyHostToDevice, first));
  value = 0;  // The copy has taken it.
  check(cudaEventRecord(copied, first));
  if (waits) check(cudaStreamWaitEvent(second, copied));
  launch(doubled, 1, 1, 0, second)(out.get());
  check(cudaStreamSynchronize(second));
  cudaEventDestroy(copied);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  return fetch(out.get(), 1);
}

/// The first shared array of a kernel is aligned, whatever other kernels have.
__global__ void first_array(double* out) {
  __shared__ float values[5];
  *reinterpret_cast<float4*>(values) = make_float4(1, 2, 3, threadIdx.x + 4);
  __syncthreads();
  put(out, values[threadIdx.x + 3]);
}

__device__ double by_address = 0;
__managed__ double by_name = 0;

std::vector<double> try_addresses() {
  void* address = nullptr;
  check(cudaGetSymbolAddress(&address, by_address));
  by_name = 4;
  check(cudaMemcpy(address, &by_name, sizeof(double), cudaMemcpyDefault));
  launch(doubled, 1, 1)(static_cast<double*>(address));
  launch(doubled, 1, 1)(&by_name);
  std::vector<double> found = fetch(static_cast<double*>(address), 1);
  found.push_back(by_name);
  return found;
}

std::vector<double> outlive_a_lack_of_memory() {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, std::size_t{1} << 50);
  cudaGetLastError();
  return {static_cast<double>(status), run(first_array, 1, 1, 1)[0]};
}

// The rest are mistakes, whose outcome on a GPU is undefined.

__global__ void static_overrun(double* out) {
  __shared__ float left[32], right[32];
  right[threadIdx.x] = 0;
  __syncthreads();
  left[threadIdx.x + 1] = 1;
  __syncthreads();
  out[0] = left[1] + right[0];
}

__global__ void early_total(double* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  if (threadIdx.x == 0) out[0] = total;
}

__global__ void far_overrun(double* out) { out[1L << 32] = 1; }
__global__ void cleared_too_far(double* out) { memset(out, 0, sizeof(double) * (blockDim.x + 1)); }
__global__ void wrong_mask(double* out) { out[0] = __shfl_sync(0xffff, 1, 0); }
__global__ void trapped(double* /*out*/) { __trap(); }

__global__ void split_barrier(double* /*out*/) {
  if (threadIdx.x < 32) {  // NOLINT(bugprone-branch-clone)
    __syncthreads();
  } else {
    __syncthreads();
  }
}

std::vector<double> pass_host_memory() {
  std::vector<double> values(1);
  launch(doubled, 1, 1)(values.data());
  return values;
}

std::vector<double> use_freed_memory() {
  double* freed = zeros(1).get();
  launch(doubled, 1, 1)(freed);
  return {};
}

std::vector<double> read_device_memory() {
  const auto out = zeros(1);
  const double value = *out;
  check(cudaDeviceSynchronize());
  return {value};
}

std::vector<double> ignore_a_failed_copy() {
  double value = 0;
  cudaMemcpy(&value, &value, sizeof value, cudaMemcpyHostToDevice);
  return run(doubled, 1, 1, 1);
}

__device__ double on_device[2];
__device__ double set_by_host[2];
__global__ void reads_variable(double* out) { out[0] = set_by_host[0]; }

/// The address that host code sees. nvcc rightly warns of what is done with it.
double* host_view(double* variable) { return variable; }

std::vector<double> write_variable_on_host() {
  *host_view(set_by_host) = 1;
  return run(reads_variable, 1, 1, 1);
}

std::vector<double> pass_variable() {
  launch(doubled, 1, 1)(on_device);
  return {};
}

std::vector<double> clear_variable() {
  check(cudaMemset(on_device, 0, sizeof on_device));
  return {};
}

std::vector<double> copy_to_address_of_symbol() {
  const double value = 1;
  check(cudaMemcpyToSymbol(&on_device, &value, sizeof value));
  return {};
}

const bool registered = [] {
  probes_for(wavebench::gpu::device_of_this_build) = {
      {"places",
       [] {
         return run(places, {2, 3, 4}, {5, 3, 2}, 7);
       }},
      {"shuffles",
       [] {
         return run(shuffles, 1, {8, 2, 3}, 10);
       }},
      {"votes", [] { return run(votes, 1, 32, 9); }},
      {"groups", [] { return run(groups, 1, 64, 3); }},
      {"atomics", [] { return run(atomics, 3, 40, 5); }},
      {"last block", [] { return run(last_block<true>, 3, 1, 4); }},
      {"mathematics", [] { return run(mathematics, 1, 1, 24); }},
      {"symbols", try_symbols},
      {"bytes", [] { return run(bytes, 1, 64, 1, 51 << 10); }},
      {"warp steps", [] { return run(warp_steps<true>, 1, 32, 1); }},
      {"streams", try_streams<true>},
      {"first array", [] { return run(first_array, 1, 1, 1); }},
      {"addresses", try_addresses},
      {"lack of memory", outlive_a_lack_of_memory},
      {"variable on the host", write_variable_on_host},
      {"variable as an argument", pass_variable},
      {"variable in a memset", clear_variable},
      {"address of a symbol", copy_to_address_of_symbol},
      {"read among atomics", [] { return run(early_total, 1, 64, 1); }},
      {"streams without a wait", try_streams<false>},
      {"last block without a fence", [] { return run(last_block<false>, 3, 1, 4); }},
      {"warp steps without barriers", [] { return run(warp_steps<false>, 1, 32, 1); }},
      {"static overrun", [] { return run(static_overrun, 1, 32, 1); }},
      {"far overrun", [] { return run(far_overrun, 1, 1, 1); }},
      {"cleared too far", [] { return run(cleared_too_far, 1, 1, 1); }},
      {"wrong mask", [] { return run(wrong_mask, 1, 32, 1); }},
      {"trap", [] { return run(trapped, 1, 1, 1); }},
      {"split barrier", [] { return run(split_barrier, 1, 64, 1); }},
      {"tall grid",
       [] {
         return run(doubled, {1, 65536}, 1, 1);
       }},
      {"empty grid", [] { return run(doubled, 0, 1, 1); }},
      {"large block",
       [] {
         return run(doubled, 1, {32, 33}, 1);
       }},
      {"much shared memory", [] { return run(doubled, 1, 1, 1, 1 << 20); }},
      {"host memory", pass_host_memory},
      {"freed memory", use_freed_memory},
      {"device memory on the host", read_device_memory},
      {"failed copy", ignore_a_failed_copy}};
  return true;
}();

}  // namespace
