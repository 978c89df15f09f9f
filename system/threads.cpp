#include "system/threads.h"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "core/rounding.h"

namespace wavebench {
namespace {

char pinning[] = "OMP_PROC_BIND=spread";  // Not const, since putenv() keeps it.

}  // namespace

std::vector<std::string> pinning_settings() {
  for (const char* setting : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"}) {
    if (std::getenv(setting) != nullptr) return {};
  }
  return {pinning};
}

void restart_with_pinned_threads(char** argv) {
  if (pinning_settings().empty()) return;
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error || putenv(pinning) != 0) return;
  execv(self.c_str(), argv);
}

int thread_count(int requested) {
  return requested > 0 ? requested : std::min(omp_get_max_threads(), omp_get_thread_limit());
}

std::string thread_binding() {
  // In the order of the values that the OpenMP specification gives omp_proc_bind_t.
  constexpr std::array names{"none", "true", "primary", "close", "spread"};
  const auto policy = static_cast<std::size_t>(omp_get_proc_bind());
  return policy < names.size() ? names[policy] : "other";
}

int usable_cpus() { return omp_get_num_procs(); }

void for_each_slice(std::int64_t size, std::int64_t granule, int threads,
                    const std::function<void(SampleRange)>& work) {
  if (threads == 1) return work({0, size});
  const std::int64_t granules = divide_up(size, granule);
  const auto edge = [&](int slice) { return std::min(size, granules * slice / threads * granule); };
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int slice = 0; slice < threads; ++slice) work({edge(slice), edge(slice + 1)});
}

}  // namespace wavebench
