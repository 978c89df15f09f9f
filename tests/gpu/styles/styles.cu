// Convolutions in five common styles of plain CUDA. The setting `fault` plants one of each one's mistakes.
#include "atomic_sum.cuh"
#include "constant_taps.cuh"
#include "grid_2d.cuh"
#include "vector_loads.cuh"
#include "warp_reduction.cuh"

namespace {

template <template <class> class Engine>
bool add(const char* name) {
  return wavebench::gpu::register_cuda_engine(
      {.name = name, .plan = wavebench::gpu::plan_on_device<Engine>, .settings = {{.name = "fault"}}});
}

const bool registered = add<constant_taps::Engine>("constant-taps") && add<grid_2d::Engine>("grid-2d") &&
                        add<warp_reduction::Engine>("warp-reduction") &&
                        add<atomic_sum::Engine>("atomic-sum") && add<vector_loads::Engine>("vector-loads");

}  // namespace
