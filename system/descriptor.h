#pragma once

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

/// What an errno value means, in lower case for the middle of a message.
std::string error_text(int error);

}  // namespace wavebench
