#include "system/descriptor.h"

#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <system_error>

namespace wavebench {

bool Descriptor::close() noexcept { return value_ < 0 || ::close(std::exchange(value_, -1)) == 0; }

bool write_all(int descriptor, std::span<const std::byte> bytes, std::optional<std::int64_t> offset) {
  while (!bytes.empty()) {
    const ssize_t count = offset ? pwrite(descriptor, bytes.data(), bytes.size(), *offset)
                                 : write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(count));
    if (offset) *offset += count;
  }
  return true;
}

std::string error_text(int error) {
  std::string text = std::generic_category().message(error);
  text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace wavebench
