#include "system/processor_waits.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace wavebench {
namespace {

// The second number of the file. It is 0 for a thread that has ended.
std::int64_t nanoseconds_waited(const Descriptor& statistics) {
  std::array<char, 128> text{};
  const bool is_read = pread(statistics.get(), text.data(), text.size() - 1, 0) > 0;
  const char* second = is_read ? std::strchr(text.data(), ' ') : nullptr;
  return second == nullptr ? 0 : std::strtoll(second, nullptr, 10);
}

}  // namespace

void ProcessorWaits::restart() {
  // Opening the files takes far longer than reading them. The folder has a link for each thread.
  const std::filesystem::path folder = "/proc/self/task";
  std::error_code no_proc;
  if (const std::uintmax_t links = std::filesystem::hard_link_count(folder, no_proc); links != links_) {
    links_ = links;
    threads_.clear();
    for (const std::filesystem::path& thread : std::filesystem::directory_iterator(folder, no_proc))
      threads_.push_back({Descriptor(open((thread / "schedstat").c_str(), O_RDONLY | O_CLOEXEC))});
  }
  for (Thread& thread : threads_) thread.nanoseconds_before = nanoseconds_waited(thread.statistics);
}

double ProcessorWaits::seconds() const {
  std::int64_t sum = 0;
  for (const Thread& thread : threads_)
    sum += std::max<std::int64_t>(0, nanoseconds_waited(thread.statistics) - thread.nanoseconds_before);
  return 1e-9 * static_cast<double>(sum);
}

}  // namespace wavebench
