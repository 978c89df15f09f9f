#pragma once

#include <boost/context/fiber.hpp>
#include <cstddef>

namespace wavebench::gpu::host {

/// A stack of its own, on which a function can stop half way and go on later.
class Fiber {
 public:
  /// Each resume() after `task` has returned calls it afresh. It must not throw. Fibers should differ in
  /// `number`, which staggers their stacks.
  Fiber(void (*task)(), int number);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  /// The task must have returned.
  ~Fiber();

  /// Runs the task until it returns or suspends.
  void resume();
  /// For the task: goes back to whoever resumed it.
  void suspend();

  struct StackBounds {
    const void* bottom = nullptr;
    std::size_t bytes = 0;
  };
  const StackBounds& stack() const { return own_stack_; }

 private:
  /// The fiber while it is suspended, and its caller while it runs.
  boost::context::fiber other_;
  StackBounds own_stack_;
  StackBounds callers_stack_;
  bool ending_ = false;
};

}  // namespace wavebench::gpu::host
