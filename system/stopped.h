#pragma once

#include <stdexcept>

namespace wavebench {

/// Launches cannot go on, and no case is at fault: a signal came, or the machine lacks something. It is not
/// an Error, so that no handler records it as a failure.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wavebench
