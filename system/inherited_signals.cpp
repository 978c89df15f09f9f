// Linked into a program, this puts back the signal handling that the process was started with. UCX, which
// comes with many MPI libraries, takes over several signals as it is loaded, whether or not MPI is ever
// started. A hang-up would then not end the program, and a crash would leave unfinished files behind.
#include <array>
#include <csignal>

namespace wavebench {
namespace {

constexpr std::array taken_over{SIGHUP, SIGILL, SIGBUS, SIGFPE, SIGSEGV};
std::array<struct sigaction, taken_over.size()> inherited{};
bool were_saved = false;

void save_signals(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  for (std::size_t i = 0; i < taken_over.size(); ++i) sigaction(taken_over[i], nullptr, &inherited[i]);
  were_saved = true;
}

// The loader calls a program's .preinit_array before it initialises any library, and its constructors after.
[[gnu::used, gnu::section(".preinit_array")]] const auto before_libraries = &save_signals;

[[gnu::constructor]] void restore_signals() {
  for (std::size_t i = 0; were_saved && i < taken_over.size(); ++i) {
    sigaction(taken_over[i], &inherited[i], nullptr);
  }
}

}  // namespace
}  // namespace wavebench
