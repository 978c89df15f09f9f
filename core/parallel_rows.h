#pragma once

#include <omp.h>

#include <cstdint>
#include <exception>

namespace wavebench {

/// As in EngineOptions, 0 stands for all threads.
inline int threads_or_all(int threads) { return threads > 0 ? threads : omp_get_max_threads(); }

/// Calls `work(row)` for rows 0..rows-1 on `threads` threads, or on all for 0. An exception cannot leave an
/// OpenMP region, so one of those thrown is kept and rethrown afterwards.
template <class Work>
void for_each_row(std::int64_t rows, int threads, const Work& work) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads_or_all(threads)) if (rows > 1)
  for (std::int64_t row = 0; row < rows; ++row) {
    try {
      work(row);
    } catch (...) {
#pragma omp critical(wavebench_row_failure)
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavebench
