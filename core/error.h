#pragma once

#include <stdexcept>

namespace wavebench {

/// Base of every error that wavebench throws. what() is one line: what was wrong, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller's arguments or files are at fault.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The work that was checked or timed gave the wrong output.
class WrongResult : public Error {
 public:
  using Error::Error;
};

/// This machine or build cannot do what was asked. Suites report it as a skip, with what() as the reason.
class Unavailable : public Error {
 public:
  using Error::Error;
};

}  // namespace wavebench
