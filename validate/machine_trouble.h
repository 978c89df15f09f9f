#pragma once

#include <system_error>

namespace wavebench {

/// Whether that is std::thread finding no room for another thread, which is no fault of the engine's.
inline bool is_lack_of_threads(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr && system->code() == std::errc::resource_unavailable_try_again;
}

}  // namespace wavebench
