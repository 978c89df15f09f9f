#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace wavebench {

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int value = -1) : value_(value) {}
  Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return value_; }
  explicit operator bool() const { return value_ >= 0; }
  /// False, with errno set, if the system reports a failed write only now.
  bool close() noexcept;

 private:
  int value_;
};

/// At `offset`, or at the file's own position. False, with errno set, on failure. Safe in a signal handler.
bool write_all(int descriptor, std::span<const std::byte> bytes, std::optional<std::int64_t> offset);

/// What an errno value means, in lower case for the middle of a message.
std::string error_text(int error);

}  // namespace wavebench
