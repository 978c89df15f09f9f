#include "system/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : quote(path)),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) throw InputError("cannot read " + name_ + ": " + error_text(errno));
}

InputFile InputFile::from_bytes(std::string name, std::string bytes) {
  InputFile file;
  file.name_ = std::move(name);
  file.buffer_ = std::move(bytes);
  return file;
}

std::optional<std::int64_t> InputFile::remaining() const {
  const auto buffered = static_cast<std::int64_t>(buffer_.size() - position_);
  if (!file_) return buffered;
  struct stat status {};
  if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return buffered + status.st_size - lseek(file_.get(), 0, SEEK_CUR);
}

std::string_view InputFile::peek(std::size_t count) {
  if (file_ && buffer_.size() - position_ < count) {
    buffer_.erase(0, std::exchange(position_, 0));
    std::size_t filled = buffer_.size();
    buffer_.resize(count);
    while (file_ && filled < count) {
      const ssize_t got = ::read(file_.get(), buffer_.data() + filled, count - filled);
      if (got < 0 && errno != EINTR) throw InputError("cannot read " + name_ + ": " + error_text(errno));
      if (got == 0) file_.close();
      if (got > 0) filled += static_cast<std::size_t>(got);
    }
    buffer_.resize(filled);
  }
  return std::string_view(buffer_).substr(position_, count);
}

std::string_view InputFile::read(std::size_t count) {
  const std::string_view bytes = peek(count);
  position_ += bytes.size();
  return bytes;
}

std::int64_t InputFile::allow_read_at() {
  constexpr std::size_t piece = std::size_t{1} << 20;
  for (;;) {
    const auto buffered = buffer_.size() - position_;
    if (const auto size = remaining()) {
      if (file_) origin_ = lseek(file_.get(), 0, SEEK_CUR) - static_cast<std::int64_t>(buffered);
      return *size;
    }
    peek(buffered + piece);
  }
}

std::size_t InputFile::read_at(std::int64_t offset, std::span<char> bytes) const {
  if (!file_) {
    const std::size_t from = position_ + static_cast<std::size_t>(offset);
    return from < buffer_.size() ? buffer_.copy(bytes.data(), bytes.size(), from) : 0;
  }
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t got = pread(file_.get(), bytes.data() + filled, bytes.size() - filled,
                              origin_ + offset + static_cast<std::int64_t>(filled));
    if (got < 0 && errno != EINTR) throw InputError("cannot read " + name_ + ": " + error_text(errno));
    if (got == 0) break;
    if (got > 0) filled += static_cast<std::size_t>(got);
  }
  return filled;
}

void InputFile::refuse(const std::string& problem) const { throw InputError(name_ + " " + problem); }

}  // namespace wavebench
