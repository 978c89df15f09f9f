#include "system/unfinished_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

namespace wavebench {
namespace {

// A signal handler cannot lock or allocate, so the table is fixed. A command has a few outputs at most; any
// beyond the table are still removed by their destructors.
std::array<std::atomic<const char*>, 64> unfinished_paths{};
std::atomic<pid_t> owner{0};

constexpr int not_deferring = -1;
/// While signals are deferred, the one that came, or 0.
std::atomic<int> deferred_signal{not_deferring};

bool defer(int signal) {
  if (signal != SIGHUP && signal != SIGINT && signal != SIGQUIT && signal != SIGTERM) return false;
  int state = 0;
  return deferred_signal.compare_exchange_strong(state, signal) || state != not_deferring;
}

void remove_and_die(int signal) {
  if (defer(signal)) return;
  remove_unfinished_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_fatal_signals() {
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ, SIGABRT, SIGSEGV, SIGBUS, SIGILL}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_and_die;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

UnfinishedFile::UnfinishedFile(std::string path) : path_(std::move(path)) {
  owner = getpid();
  handle_fatal_signals();
  for (auto& slot : unfinished_paths) {
    const char* vacant = nullptr;
    if (!slot.compare_exchange_strong(vacant, path_.c_str())) continue;
    slot_ = &slot;
    break;
  }
}

UnfinishedFile::~UnfinishedFile() {
  if (!is_released_) unlink(path_.c_str());
  release();
}

void UnfinishedFile::release() {
  is_released_ = true;
  if (slot_ != nullptr) *std::exchange(slot_, nullptr) = nullptr;
}

DeferredSignals::DeferredSignals() {
  handle_fatal_signals();
  deferred_signal = 0;
}

int DeferredSignals::pending() { return std::max(deferred_signal.load(), 0); }

DeferredSignals::~DeferredSignals() {
  if (const int signal = deferred_signal.exchange(not_deferring); signal > 0) std::raise(signal);
}

void remove_unfinished_files() noexcept {
  if (getpid() != owner) return;  // A forked child must not remove its parent's files.
  for (const auto& slot : unfinished_paths) {
    if (const char* path = slot) unlink(path);
  }
}

}  // namespace wavebench
