#include "compare/junit_suite.h"

#include <algorithm>

#include "core/text.h"
#include "results/markup_text.h"

namespace wavebench {
namespace {

// Some readers show a failure's attribute, and others its text.
std::string junit_element(TestResult result, const std::string& message) {
  if (result == TestResult::passed) return "<system-out>" + message + "</system-out>";
  if (result == TestResult::skipped) return "<skipped message=\"" + message + "\"/>";
  const std::string tag = result == TestResult::error ? "error" : "failure";
  return "<" + tag + " message=\"" + message + "\">" + message + "</" + tag + ">";
}

}  // namespace

void JunitSuite::add(const std::string& name, TestResult result, const std::string& message) {
  Test& test = tests_[name];
  test.result = std::max(test.result, result);
  test.messages.push_back(message);
}

std::string JunitSuite::xml(const std::string& command, const std::vector<std::string>& notes) const {
  const auto count = [&](TestResult result) {
    return std::to_string(
        std::ranges::count(tests_, result, [](const auto& named) { return named.second.result; }));
  };
  std::string text =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"wavebench " + command +
      "\" tests=\"" + std::to_string(tests_.size()) + "\" failures=\"" + count(TestResult::failure) +
      "\" errors=\"" + count(TestResult::error) + "\" skipped=\"" + count(TestResult::skipped) +
      "\" time=\"0\">\n";
  for (const auto& [name, test] : tests_) {
    text += "    <testcase classname=\"wavebench." + command + "\" name=\"" + xml_text(name) +
            "\" time=\"0\">" + junit_element(test.result, xml_text(join(test.messages, "; "))) +
            "</testcase>\n";
  }
  text += "    <system-out>";
  for (const std::string& note : notes) text += xml_text(note) + "\n";
  return text + "</system-out>\n  </testsuite>\n</testsuites>\n";
}

}  // namespace wavebench
