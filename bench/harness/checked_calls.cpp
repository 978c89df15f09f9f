#include "bench/harness/checked_calls.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "bench/harness/seed.h"
#include "core/counter_random.h"

namespace wavebench {
namespace {

/// The first calls have one start each, so that even the shortest round meets NaN and junk.
std::optional<std::uint8_t> fill_for(std::int64_t call, std::uint64_t bits) {
  // From 3 to 12 in f32, with either sign: values that an engine cannot tell from a result by their size.
  constexpr auto junk = std::to_array<std::uint8_t>({0x40, 0x41, 0xc0, 0xc1});
  const std::array<std::optional<std::uint8_t>, 3> starts{nan_byte, junk.at(bits % junk.size()),
                                                          std::nullopt};
  return starts.at(call < std::ssize(starts) ? static_cast<std::size_t>(call) : bits % starts.size());
}

}  // namespace

int another(int last, int most, const Call& call) {
  return 1 + (last + static_cast<int>(call.seed % static_cast<std::uint64_t>(most - 1))) % most;
}

bool holds_at_spots(std::int64_t size, std::uint64_t seed,
                    const std::function<bool(std::int64_t)>& is_right) {
  constexpr int spots = 16;
  const CounterRandom random(seed, RandomStream::positions);
  for (int spot = 0; spot < spots; ++spot) {
    if (!is_right(spot == 0 ? size - 1 : static_cast<std::int64_t>(random.bits(spot) % size))) return false;
  }
  return true;
}

CheckedCalls::CheckedCalls(double check_seconds) : seed_(next_seed()), check_seconds_(check_seconds) {}

template <class Step>
auto CheckedCalls::naming_the_call(const Step& step) const {
  try {
    return step();
  } catch (const WrongResult& error) {
    throw WrongResult(error.what() + naming_call(call_.index + 1, seed_));
  }
}

bool CheckedCalls::enter_round() {
  if (!std::exchange(round_is_over_, false)) return false;
  full_checks_ = 0;
  for (const auto& observer : observers_) observer->begin_round();
  return true;
}

void CheckedCalls::begin_call() {
  const std::int64_t index = call_.index + 1;
  const CounterRandom random(seed_, RandomStream::signal, index);
  call_ = {index, random.bits(0), fill_for(index, random.bits(1))};
  renew(call_);
}

CheckedCalls::CallTimes CheckedCalls::make_call_that_counts() {
  CallTimes times;
  for (;;) {
    const double elapsed = time_calls(1, [&] {
      for (const auto& observer : observers_) observer->before_call(call_);
      const double cpu_start = process_cpu_seconds();
      times.seconds = call();
      times.cpu_seconds = process_cpu_seconds() - cpu_start;
      std::for_each(observers_.rbegin(), observers_.rend(), std::mem_fn(&CallObserver::after_call));
    });
    if (std::ranges::none_of(observers_, &CallObserver::discards_call)) return times;
    times.discarded_seconds += elapsed + time_calls(1, [&] { naming_the_call([&] { check_all(); }); });
    begin_call();
  }
}

bool CheckedCalls::is_drawn(double seconds, double least_chance) const {
  if (call_.index == 0) return false;
  const double draw = CounterRandom(seed_, RandomStream::positions).uniform(call_.index);
  return draw < least_chance || draw * check_seconds_ < seconds;
}

void CheckedCalls::check_fully() {
  Findings latest = naming_the_call([&] { return check_all(); });
  for (const char* error : {"error_ratio", "rel_l2"}) {
    if (full_checks_ == 0 || !latest.counters.contains(error)) continue;
    latest.counters[error] = std::max(latest.counters[error], findings_.counters[error]);
  }
  findings_ = std::move(latest);
  ++full_checks_;
}

double CheckedCalls::run(std::int64_t iterations) {
  // However dear a full check is, half of the rounds draw one. A round in many turns would draw too many by
  // this rule, so it holds only for the first.
  const double least_chance = enter_round() ? 0.5 / static_cast<double>(iterations + 1) : 0;
  double timed = 0;
  double timed_cpu = 0;
  double excused = 0;  // Of the time that is not timed, what must not cut the round short.
  const double cpu_start = process_cpu_seconds();
  const double elapsed = time_calls(iterations, [&] {
    if (!is_armed_) begin_call();
    const CallTimes times = make_call_that_counts();
    timed += times.seconds;
    timed_cpu += times.cpu_seconds;
    excused += times.discarded_seconds;
    if (!naming_the_call([&] { return passes_spot_check(); })) {
      check_fully();
    } else if (is_drawn(times.seconds, least_chance)) {
      excused += time_calls(1, [&] { check_fully(); });
    }
    round_is_over_ = std::exchange(is_armed_, false) || call_.index == 0;
  });
  overhead_.seconds += elapsed - timed - excused;
  overhead_.cpu_seconds += process_cpu_seconds() - cpu_start - timed_cpu;
  return timed;
}

void CheckedCalls::arm() {
  enter_round();
  overhead_.seconds += time_calls(1, [&] { begin_call(); });
  is_armed_ = true;
}

Findings CheckedCalls::check() {
  if (full_checks_ == 0 || is_armed_) check_fully();
  Findings findings = findings_;
  findings.counters["checked_calls"] = static_cast<double>(full_checks_);
  findings.labels["seed"] = std::to_string(seed_);
  for (const auto& observer : observers_) observer->describe(findings);
  return findings;
}

}  // namespace wavebench
