// Engines that save time, or could, in ways that a check of the last call alone would miss.
#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "core/error.h"
#include "engines/engines.h"
#include "tests/validate/faulty_engine.h"

namespace wavebench {
namespace {

// The tests ask for rounds of so many calls, after one to warm up. An engine can then tell which is the last.
constexpr int last_call = 61;

/// Throws if these values have come before in this process, in any order and with any signs.
template <Real T>
void require_new(std::span<const T> values) {
  static std::set<std::uint64_t> seen;
  std::uint64_t key = 0;
  for (const double value : values) key += std::bit_cast<std::uint64_t>(std::abs(value));
  if (!seen.insert(key).second) throw Error("a cache would have had this input");
}

/// One call, and what a shortcut can do with it.
template <Real T>
struct Turn {
  Engine& sound;
  const Job<T>& job;
  int number;  ///< From 1.
  std::future<void>& pending;
  std::vector<T>& kept;  ///< From call to call.
  const MaskBank& bank = sound.plan().bank;
  std::size_t width = static_cast<std::size_t>(job.range.size() * bank.components());

  std::span<T> row(std::int64_t mask) const { return {job.row(mask), width}; }
  std::span<T> input() const { return {const_cast<T*>(job.signal.data()), job.signal.size()}; }

  std::vector<T> answer(std::span<const T> signal) const {
    std::vector<T> rows(width * static_cast<std::size_t>(bank.size()));
    sound.run(signal, job.range, rows, static_cast<std::int64_t>(width));
    return rows;
  }

  /// Sets each element to `combine` of what it holds and its right value.
  void write(const auto& combine, std::span<const T> signal) const {
    const std::vector<T> rows = answer(signal);
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      std::ranges::transform(row(mask), std::span(rows).subspan(mask * width, width), job.row(mask), combine);
    }
  }
  void write(const auto& combine) const { write(combine, job.signal); }
  void work_on(std::span<const T> signal) const {
    write([](T, T right) { return right; }, signal);
  }
  void work() const { work_on(job.signal); }

  /// Writes the rows from `first` on only after the call has returned.
  void work_late(std::int64_t first) const {
    const auto copy = [rows = answer(job.signal), job = job, width = width](std::int64_t begin,
                                                                            std::int64_t end) {
      for (std::int64_t mask = begin; mask < end; ++mask)
        std::copy_n(&rows[mask * width], width, job.row(mask));
    };
    copy(0, first);
    pending = std::async(std::launch::async, [copy, first, end = bank.size()] {
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
      copy(first, end);
    });
  }
};

template <Real T, class Shortcut>
class ShortcutEngine : public EngineOf<T> {
 public:
  ShortcutEngine(const Plan& plan, const char* sound) : EngineOf<T>(plan), sound_(plan_engine(sound, plan)) {}

  void compute(const Job<T>& job) override {
    if (pending_.valid()) pending_.get();
    Shortcut()(Turn<T>{*sound_, job, ++calls_, pending_, kept_});
  }

 private:
  std::unique_ptr<Engine> sound_;
  std::future<void> pending_;
  std::vector<T> kept_;
  int calls_ = 0;
};

/// On `fftw`, calls are so quick that few get a full check, and it is the spot checks that must notice.
template <class Shortcut>
void add(const char* name, Shortcut /*shortcut*/, const char* sound = "fftw") {
  register_engine({.name = name, .plan = [sound](const Plan& plan) {
                     return with_precision(plan.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
                       return std::make_unique<ShortcutEngine<T, Shortcut>>(plan, sound);
                     });
                   }});
}

void add_those_that_read_the_output() {
  add("only-over-nan", []<Real T>(const Turn<T>& turn) {
    if (std::isnan(turn.row(0)[0])) turn.work();
  });
  add("clears-nan-and-adds", []<Real T>(const Turn<T>& turn) {
    turn.write([](T old, T right) { return (std::isnan(old) ? 0 : old) + right; });
  });
  add("clears-by-multiplying",
      []<Real T>(const Turn<T>& turn) { turn.write([](T old, T right) { return 0 * old + right; }); });
  add("keeps-what-looks-done", []<Real T>(const Turn<T>& turn) {
    const std::span<T> row = turn.row(0);
    if (std::isnan(row[0]) || row.front() == row.back()) turn.work();
  });
}

void add_those_that_write_the_input() {
  add("zeroes-both", []<Real T>(const Turn<T>& turn) {
    std::ranges::fill(turn.input(), 0);
    turn.work();
  });
  add("rounds-in-place", []<Real T>(const Turn<T>& turn) {
    for (T& sample : turn.input()) sample = rounded_to(8, sample);
    turn.work();
  });
  add("scribbles-on-input", []<Real T>(const Turn<T>& turn) {
    turn.work();
    if (turn.number == 2) turn.input()[0] = 7;
  });
  add("zeroes-masks", []<Real T>(const Turn<T>& turn) {
    std::fill_n(const_cast<double*>(turn.bank.values().data()), turn.bank.values().size(), 0);
    turn.write([](T, T) { return T{0}; });
  });
}

void add_those_that_finish_late() {
  add("late-thread", []<Real T>(const Turn<T>& turn) { turn.work_late(0); });
  add("late-last-row", []<Real T>(const Turn<T>& turn) { turn.work_late(turn.bank.size() - 1); });
}

void add_those_that_guess_the_checks() {
  add("idles-between", []<Real T>(const Turn<T>& turn) {
    if (turn.number == 1 || turn.number == last_call) turn.work();
  });
  add("rescales-first-signal", []<Real T>(const Turn<T>& turn) {
    if (turn.number == 1) turn.kept.assign(turn.job.signal.begin(), turn.job.signal.end());
    std::vector<T> signal = turn.kept;
    for (T& sample : signal) sample *= turn.job.signal[0] / turn.kept[0];
    turn.work_on(signal);
  });
  add("skips-50th", []<Real T>(const Turn<T>& turn) {
    if (turn.number % 50 != 0) turn.work();
  });
  add("drops-a-row-once", []<Real T>(const Turn<T>& turn) {
    turn.work();
    if (turn.number == 30) std::ranges::fill(turn.row(turn.bank.size() / 2), 0);
  });
  // In f32 that is within the limit on the largest error, and only the rms shows it.
  add("coarse-once", []<Real T>(const Turn<T>& turn) {
    std::vector<T> signal(turn.job.signal.begin(), turn.job.signal.end());
    for (T& sample : signal) sample = turn.number == 30 ? rounded_to(15, sample) : sample;
    turn.work_on(signal);
  });
  add("always-coarse", []<Real T>(const Turn<T>& turn) {
    std::vector<T> signal(turn.job.signal.begin(), turn.job.signal.end());
    for (T& sample : signal) sample = rounded_to(11, sample);
    turn.work_on(signal);
  });
  add(
      "one-wrong-between",
      []<Real T>(const Turn<T>& turn) {
        turn.work();
        if (turn.number != 1 && turn.number != last_call) turn.row(0)[turn.width / 2] += 1;
      },
      "direct");
}

void add_sound_ones() {
  add("honest", []<Real T>(const Turn<T>& turn) { turn.work(); });
  add("would-cache", []<Real T>(const Turn<T>& turn) {
    require_new(turn.job.signal);
    turn.work();
  });
  add("no-threads", []<Real T>(const Turn<T>&) {
    throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
  });
  add("no-memory", []<Real T>(const Turn<T>&) { throw std::bad_alloc(); });
  register_engine({.name = "would-cache-plans", .plan = [](const Plan& plan) {
                     // The shapes alone, as a cache of normalised masks would have them.
                     std::vector<float> shapes;
                     for (std::int64_t mask = 0; mask < plan.bank.size(); ++mask) {
                       const auto taps = plan.bank.mask(mask);
                       shapes.push_back(static_cast<float>(taps[taps.size() / 3] / taps[taps.size() / 2]));
                     }
                     require_new<float>(shapes);
                     return plan_engine("fftw", plan);
                   }});
}

[[maybe_unused]] const bool registered = [] {
  add_those_that_read_the_output();
  add_those_that_write_the_input();
  add_those_that_finish_late();
  add_those_that_guess_the_checks();
  add_sound_ones();
  return true;
}();

}  // namespace
}  // namespace wavebench
