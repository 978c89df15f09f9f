#pragma once

#include <atomic>
#include <string>

namespace wavebench {

/// Removes a file when it goes out of scope, or when a signal such as Ctrl-C ends the process first. Signals
/// that the program handles or ignores are left to it.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(std::string path);
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  const std::string& path() const { return path_; }
  /// Leaves the file, from now on, to whoever else looks after it.
  void release();

 private:
  std::string path_;
  std::atomic<const char*>* slot_ = nullptr;
  bool is_released_ = false;
};

/// While one lives, Ctrl-C and the like wait, so that a few steps happen together. A signal mask would hold
/// for one thread only.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  /// Ends the process by the signal that came, if one did.
  ~DeferredSignals();

  /// The signal that is waiting, or 0. Long work asks, so as to stop early.
  static int pending();
};

/// For a program's own handler of a fatal signal. It is async-signal-safe.
void remove_unfinished_files() noexcept;

}  // namespace wavebench
