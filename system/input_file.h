#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "system/descriptor.h"

namespace wavebench {

/// Bytes read once, in order, so that a pipe serves as well as a file. Every failure is an InputError.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::string& path);
  static InputFile from_bytes(std::string name, std::string bytes);

  /// The file as a message names it.
  const std::string& name() const { return name_; }
  /// The bytes not yet read, unless this is a pipe.
  std::optional<std::int64_t> remaining() const;

  /// The next `count` bytes, or fewer at the end. The view lasts until the next call.
  std::string_view peek(std::size_t count);
  /// As peek(), and moves past them.
  std::string_view read(std::size_t count);

  /// Ends reading in order, and returns how many bytes are left. A pipe is read into memory.
  std::int64_t allow_read_at();
  /// Fills `bytes` from that far into what was left. Returns how many it filled, which is fewer at the end.
  std::size_t read_at(std::int64_t offset, std::span<char> bytes) const;

  /// Throws InputError with the file's name and then `problem`.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  InputFile() = default;

  std::string name_;
  Descriptor file_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t origin_ = 0;  ///< Where read_at() counts from in the file.
};

}  // namespace wavebench
