#include "system/processor_waits.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

namespace wavebench {

double ProcessorWaits::seconds_since_last_asked() {
  std::int64_t sum = 0;
  std::error_code no_proc;
  for (const std::filesystem::path& thread :
       std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    std::int64_t running = 0;
    std::int64_t waiting = 0;
    if (std::ifstream(thread / "schedstat") >> running >> waiting)
      sum += std::max<std::int64_t>(0, waiting - std::exchange(nanoseconds_[thread.filename()], waiting));
  }
  return 1e-9 * static_cast<double>(sum);
}

}  // namespace wavebench
