#include "system/descriptor.h"

#include <unistd.h>

#include <cctype>
#include <system_error>

namespace wavebench {

bool Descriptor::close() noexcept { return value_ < 0 || ::close(std::exchange(value_, -1)) == 0; }

std::string error_text(int error) {
  std::string text = std::generic_category().message(error);
  text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace wavebench
