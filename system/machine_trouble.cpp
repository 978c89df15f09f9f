#include "system/machine_trouble.h"

#include <sys/resource.h>

#include <new>
#include <system_error>

namespace wavebench {
namespace {

bool is_lack_of_memory(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

bool has_memory_limit() {
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> machine_trouble(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again)
    return no_threads_message;
  if (is_lack_of_memory(error) && has_memory_limit()) return out_of_memory_message;
  return std::nullopt;
}

std::string message_of(const std::exception& error) {
  return machine_trouble(error).value_or(is_lack_of_memory(error) ? out_of_memory_message : error.what());
}

}  // namespace wavebench
