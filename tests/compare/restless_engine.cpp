// An outside engine with a thread that never rests. Two programs share the 16 bytes of RESTLESS_FILE, and
// each call writes its RESTLESS_SIDE, a or b, to RESTLESS_LOG: in capitals if the other side's thread ran
// meanwhile. RESTLESS_FAULT is what happens at the sixth call: wrong, crash or hang.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "core/error.h"
#include "engines/engines.h"

namespace wavebench {
namespace {

using Beats = std::atomic<std::uint64_t>;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Beats* shared_beats() {
  const int file = open(setting("RESTLESS_FILE").c_str(), O_RDWR);
  void* memory = mmap(nullptr, 2 * sizeof(Beats), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw Error("cannot map RESTLESS_FILE");
  return static_cast<Beats*>(memory);
}

template <Real T>
class RestlessEngine : public EngineOf<T> {
 public:
  explicit RestlessEngine(const Plan& plan) : EngineOf<T>(plan), sound_(plan_engine("direct", plan)) {}

  void compute(const Job<T>& job) override {
    const std::uint64_t before = beats_[1 - side_];
    std::this_thread::sleep_for(std::chrono::microseconds{100});
    log_ << (beats_[1 - side_] == before ? "ab" : "AB")[side_] << std::flush;

    const std::string fault = ++calls_ == 6 ? setting("RESTLESS_FAULT") : "";
    if (fault == "crash") std::raise(SIGKILL);
    while (fault == "hang") pause();
    const std::span<T> output(job.output, job.row(this->plan().bank.size() - 1) + job.range.size());
    sound_->run(job.signal, job.range, output, job.row_stride);
    if (fault == "wrong") output.back() += 1;
  }

 private:
  std::unique_ptr<Engine> sound_;
  int side_ = setting("RESTLESS_SIDE") == "b" ? 1 : 0;
  int calls_ = 0;
  Beats* beats_ = shared_beats();
  std::ofstream log_{setting("RESTLESS_LOG"), std::ios::app};
  std::jthread spinner_{[this](const std::stop_token& stop) {
    while (!stop.stop_requested()) ++beats_[side_];
  }};
};

[[maybe_unused]] const bool registered =
    register_engine({.name = "restless", .plan = plan_with<RestlessEngine>});

}  // namespace
}  // namespace wavebench
