// Questions to a running program, and its answers. They pass through a socket that the program inherits, and
// that the variable WAVEBENCH_LINE names. A program that knows nothing of it runs as usual.
#pragma once

#include <optional>

#include "system/child.h"
#include "system/child_process.h"
#include "system/descriptor.h"

namespace wavebench {

/// The parent's end, which run_process uses.
class LineToChild {
 public:
  LineToChild();

  /// Call it in the child, between fork and exec.
  void pass_on() const;
  /// Calls `talk`, and then hangs up and lets the child run on.
  void converse(Child& child, double timeout_seconds, const Talk& talk);

 private:
  Descriptor own_end_;
  Descriptor child_end_;
};

/// The program's end.
class LineToParent {
 public:
  LineToParent();

  /// Waits for the next question. There is none once the parent has hung up, or if it gave no line.
  std::optional<ChildMessage> hear() const;
  void answer(const ChildMessage& message) const;

 private:
  Descriptor end_;
};

}  // namespace wavebench
