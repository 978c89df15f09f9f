#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "system/descriptor.h"
#include "system/unfinished_file.h"

namespace wavebench {

/// A file that appears whole or not at all. The bytes go to a hidden file beside the target, which commit()
/// renames; until then an older file is untouched, and an error or a signal leaves nothing behind.
///
/// A symbolic link is followed and kept. A device or a pipe is written to, never replaced, and "-" is
/// standard output. Every failure is an InputError that names the file.
class OutputFile {
 public:
  /// Fails now if the file cannot be written, so open it before long work.
  explicit OutputFile(std::string path);

  /// Fails now if the disk or the file size limit does not allow that many bytes.
  void reserve(std::int64_t size);
  void write_at(std::int64_t offset, std::span<const std::byte> bytes);
  void append(std::string_view text);
  void commit();

  /// The file that commit() replaces, with links followed. Empty for a device or a pipe.
  const std::string& target() const { return target_; }
  /// The hidden file, for other processes to write to as well. Empty for a device or a pipe.
  std::string unfinished_path() const { return partial_ ? partial_->path() : ""; }
  /// Does all of commit() that can run out of room, and leaves only the renaming.
  void prepare();
  /// Commits this file and `companion`, which describes it. Whatever fails or ends the process, neither is
  /// ever left beside an older version of the other.
  void commit_with(OutputFile& companion);

 private:
  bool is_device() const { return !partial_ && !stream_; }
  void check_size(std::int64_t size) const;
  void open_stream(Descriptor stream);
  void open_beside_target();
  void copy_to_stream();
  [[noreturn]] void fail(int error) const;

  std::string path_;
  std::string target_;  ///< path_, with links followed.
  std::optional<UnfinishedFile> partial_;
  Descriptor file_;    ///< Takes the writes.
  Descriptor stream_;  ///< A target that cannot seek, to which commit() copies file_.
  std::int64_t size_ = 0;
};

/// The most bytes that `ulimit -f` lets a file have.
std::int64_t file_size_limit();

/// The folder for scratch files. Throws InputError if TMPDIR names none.
std::string temporary_folder();

/// An absolute path in `folder` for a hidden file that no other process will choose.
std::string scratch_path(const std::string& folder);

/// Throws what OutputFile would, and leaves nothing behind.
void check_writable(const std::string& path);

/// Throws InputError if `path`, which the message calls `role`, is one of those files under any name.
void check_not_an_input(const std::string& role, const std::string& path,
                        const std::vector<std::string>& inputs);

/// Writes a whole file through OutputFile.
void write_file(const std::string& path, std::string_view text);

}  // namespace wavebench
