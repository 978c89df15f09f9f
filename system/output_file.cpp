#include "system/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <limits>
#include <random>
#include <thread>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

// Leaves room for the hidden file's suffix within the usual 255 bytes of a name.
constexpr std::size_t max_stem = 200;
constexpr std::size_t copy_chunk = std::size_t{1} << 20;

bool is_standard_output(const struct stat& file) {
  struct stat output {};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

/// Where a chain of links ends, even if no file is there yet. stat() has already refused a loop.
fs::path link_target(fs::path path) {
  std::error_code not_a_link;
  for (;;) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

/// Keeps two processes that write the same pair from mixing their files. It goes on without the lock where
/// the file system has none, or where another program keeps it.
Descriptor lock_folder_of(const fs::path& file) {
  constexpr int tries = 500;
  constexpr std::chrono::milliseconds pause{10};
  Descriptor folder(open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (int i = 0; i < tries && flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++i) {
    std::this_thread::sleep_for(pause);
  }
  return folder;
}

std::string megabytes(double bytes) { return std::to_string(static_cast<std::int64_t>(bytes / 1e6)) + " MB"; }

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the output file's name is empty");
  struct stat status {};
  const bool exists = path_ != "-" && stat(path_.c_str(), &status) == 0;
  if (path_ == "-" || (exists && !S_ISCHR(status.st_mode) && is_standard_output(status))) {
    open_stream(Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)));
  } else if (!exists) {
    if (errno != ENOENT) fail(errno);
    open_beside_target();
  } else if (S_ISREG(status.st_mode)) {
    // Renaming would get past a file's own protection.
    if (access(path_.c_str(), W_OK) != 0) fail(errno);
    open_beside_target();
    fchmod(file_.get(), status.st_mode & 0777);
  } else {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (!file_) fail(errno);
    if (lseek(file_.get(), 0, SEEK_CUR) < 0) open_stream(std::move(file_));
  }
}

void OutputFile::open_stream(Descriptor stream) {
  if (!stream) fail(errno);
  stream_ = std::move(stream);
  std::string spool = temporary_folder() + "/wavebench-XXXXXX";
  file_ = Descriptor(mkostemp(spool.data(), O_CLOEXEC));
  if (!file_) throw InputError("cannot make the temporary file " + quote(spool) + ": " + error_text(errno));
  unlink(spool.c_str());
}

void OutputFile::open_beside_target() {
  const fs::path target = link_target(path_);
  target_ = target.string();
  const std::string name = "." + target.filename().string().substr(0, max_stem) + "." +
                           std::to_string(getpid()) + "-" + std::to_string(std::random_device{}()) +
                           ".partial";
  partial_.emplace((target.parent_path() / name).string());
  file_ = Descriptor(open(partial_->path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file_) return;
  if (errno != ENOENT) fail(errno);
  throw InputError("cannot write " + quote(path_) + ": there is no folder " +
                   quote(target.parent_path().string()));
}

void OutputFile::check_size(std::int64_t size) const {
  if (is_device() || size <= file_size_limit()) return;
  throw InputError("cannot write " + quote(path_) + ": file too large for the file size limit of " +
                   std::to_string(file_size_limit()) + " bytes (ulimit -f)");
}

void OutputFile::reserve(std::int64_t size) {
  check_size(size);
  struct statvfs disk {};
  if (is_device() || fstatvfs(file_.get(), &disk) != 0 || disk.f_blocks == 0) return;
  const double room = static_cast<double>(disk.f_bfree) * static_cast<double>(disk.f_frsize);
  if (static_cast<double>(size) <= room) return;
  throw InputError("cannot write " + quote(path_) + ": it needs " + megabytes(static_cast<double>(size)) +
                   ", and the disk has " + megabytes(room) + " free");
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  check_size(offset + std::ssize(bytes));
  if (!write_all(file_.get(), bytes, offset)) fail(errno);
  size_ = std::max(size_, offset + std::ssize(bytes));
}

void OutputFile::append(std::string_view text) { write_at(size_, std::as_bytes(std::span(text))); }

void OutputFile::prepare() {
  if (!file_) return;
  if (stream_) copy_to_stream();
  // Otherwise a power cut could leave a hollow file in the place of a good one.
  const bool replaces = partial_ && access(target_.c_str(), F_OK) == 0;
  if (replaces && fdatasync(file_.get()) != 0 && errno != EINVAL) fail(errno);
  if (!file_.close() || !stream_.close()) fail(errno);
}

void OutputFile::commit() {
  prepare();
  if (partial_ && rename(partial_->path().c_str(), target_.c_str()) != 0) fail(errno);
  partial_.reset();
}

void OutputFile::commit_with(OutputFile& companion) {
  prepare();
  companion.prepare();
  const Descriptor lock = lock_folder_of(target_);
  const DeferredSignals deferred;
  // Two names cannot change at once, so the older companion goes first. SIGKILL may then leave none.
  std::optional<UnfinishedFile> older;
  if (companion.partial_) {
    older.emplace(companion.partial_->path() + "-old");
    if (rename(companion.target_.c_str(), older->path().c_str()) != 0 && errno != ENOENT)
      companion.fail(errno);
  }
  try {
    commit();
  } catch (const InputError&) {
    if (older) rename(older->path().c_str(), companion.target_.c_str());
    throw;
  }
  companion.commit();
}

void OutputFile::copy_to_stream() {
  std::vector<std::byte> chunk(copy_chunk);
  for (std::int64_t offset = 0; offset < size_;) {
    const ssize_t count = pread(file_.get(), chunk.data(), chunk.size(), offset);
    if (count <= 0 || !write_all(stream_.get(), {chunk.data(), static_cast<std::size_t>(count)}, {}))
      fail(errno);
    offset += count;
  }
}

void OutputFile::fail(int error) const {
  throw InputError("cannot write " + quote(path_) + ": " + error_text(error));
}

std::int64_t file_size_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return static_cast<std::int64_t>(
      std::min<rlim_t>(limit.rlim_cur, std::numeric_limits<std::int64_t>::max()));
}

std::string temporary_folder() {
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  if (error) throw InputError("TMPDIR names no folder for scratch files: " + error.message());
  return folder.string();
}

std::string scratch_path(const std::string& folder) {
  std::random_device random;
  return fs::absolute(fs::path(folder) /
                      (".wavebench-" + std::to_string(random()) + std::to_string(random())))
      .string();
}

void check_writable(const std::string& path) {
  // Opening a named pipe and closing it again would end its reader.
  struct stat status {};
  if (stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode) && access(path.c_str(), W_OK) == 0) return;
  const OutputFile trial(path);
}

void check_not_an_input(const std::string& role, const std::string& path,
                        const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(path, absent) &&
        fs::equivalent(input == "-" ? "/dev/stdin" : input, path, absent)) {
      throw InputError(role + " " + quote(path) +
                       " is also an input, which would be lost: choose another name");
    }
  }
}

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.append(text);
  file.commit();
}

}  // namespace wavebench
