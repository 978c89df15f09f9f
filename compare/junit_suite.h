// JUnit XML, which CI services show as a list of tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/groups.h"

namespace wavebench {

/// In rising order of concern.
enum class TestResult : std::uint8_t { passed, skipped, error, failure };

/// Takes text that is not yet escaped.
class JunitSuite {
 public:
  /// A second word on a case joins the first, and the worse result counts, since JUnit readers take a name
  /// for one test.
  void add(const std::string& name, TestResult result, const std::string& message);

  /// The whole file, for a `command` such as "compare". `notes` are lines about the suite as a whole.
  std::string xml(const std::string& command, const std::vector<std::string>& notes) const;

 private:
  struct Test {
    TestResult result = TestResult::passed;
    std::vector<std::string> messages{};
  };

  Groups<Test> tests_;
};

}  // namespace wavebench
