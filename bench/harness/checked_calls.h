// A measurement in which every call has to earn its time. docs/checking.md lists what that catches.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bench/harness/case.h"

namespace wavebench {

/// What is drawn for one call.
struct Call {
  std::int64_t index = 0;  ///< The warm-up is 0.
  std::uint64_t seed = 0;  ///< Of its input.
  /// What every byte of the output is to start as: `nan_byte`, or one that makes finite junk. If there is
  /// none, the output of the call before stays.
  std::optional<std::uint8_t> fill{};
};

/// Repeated, it makes a NaN in both precisions.
inline constexpr std::uint8_t nan_byte = 0xff;

/// A number from 1 to `most` for this call, which is not the `last` one: an input that is just one number.
int another(int last, int most, const Call& call);

/// Whether `is_right` holds for the last of `size` places, and for a few seeded ones.
bool holds_at_spots(std::int64_t size, std::uint64_t seed, const std::function<bool(std::int64_t)>& is_right);

/// Looks on as a CheckedCalls makes its calls. Nothing that it does is timed.
class CallObserver {
 public:
  CallObserver() = default;
  CallObserver(const CallObserver&) = delete;
  CallObserver& operator=(const CallObserver&) = delete;
  virtual ~CallObserver() = default;

  virtual void begin_round() {}
  /// Comes after the call's input is made.
  virtual void before_call(const Call& /*call*/) {}
  /// Comes before the call's checks, unless the call threw.
  virtual void after_call() {}
  /// Whether the last call's time must not count. That call gets the full check, and another replaces it.
  virtual bool discards_call() const { return false; }
  /// Adds what it saw of the round that is reported.
  virtual void describe(Findings& /*findings*/) const {}
};

/// Times calls one by one. Outside the timing, each gets a new input and a spot check. Calls that are drawn
/// after they return get a full check too, and so does the last of a round in which none was drawn.
class CheckedCalls : public Measurement {
 public:
  double run(std::int64_t iterations) final;
  void arm() final;
  Findings check() final;
  Overhead overhead() const final { return overhead_; }

  /// Observers nest: the last one added is the last before a call, and the first after it.
  template <class Observer>
  Observer& add_observer(std::unique_ptr<Observer> observer) {
    Observer& added = *observer;
    observers_.push_back(std::move(observer));
    return added;
  }

 protected:
  /// `check_seconds` is roughly what check_all() takes. So many calls are drawn that their full checks last
  /// about as long as all the calls do.
  explicit CheckedCalls(double check_seconds = 0);

  /// What renew() was last given.
  const Call& current() const { return call_; }

  /// Makes the call's input, and readies its output.
  virtual void renew(const Call& call) = 0;
  /// Makes one call, and returns its seconds.
  virtual double call() = 0;
  /// A quick look at the last call's output. False has check_all() decide.
  virtual bool passes_spot_check() { return false; }
  /// Throws WrongResult unless all of the last call's output is right.
  virtual Findings check_all() = 0;

 private:
  struct CallTimes {
    double seconds = 0;
    double cpu_seconds = 0;
    double discarded_seconds = 0;  ///< Spent on the calls that this one replaced.
  };

  /// True if a new round begins.
  bool enter_round();
  void begin_call();
  CallTimes make_call_that_counts();
  bool is_drawn(double seconds, double least_chance) const;
  void check_fully();
  template <class Step>
  auto naming_the_call(const Step& step) const;

  std::uint32_t seed_;
  double check_seconds_;
  Call call_{.index = -1};
  bool is_armed_ = false;
  bool round_is_over_ = true;
  Findings findings_;  ///< Of the round's full checks.
  std::int64_t full_checks_ = 0;
  Overhead overhead_;
  std::vector<std::unique_ptr<CallObserver>> observers_;
};

}  // namespace wavebench
