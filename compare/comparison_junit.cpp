#include <algorithm>

#include "compare/comparison_output.h"
#include "compare/comparison_wording.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/groups.h"
#include "results/markup_text.h"

namespace wavebench {
namespace {

// In rising order of concern: a case that is both inconclusive and less accurate is a failure.
enum class Result { passed, skipped, error, failure };

class TestSuite {
 public:
  // A second word on a case joins the first, since JUnit readers take a name for one test.
  void add(const std::string& name, Result result, const std::string& message) {
    Test& test = tests_[name];
    test.result = std::max(test.result, result);
    test.messages.push_back(message);
  }

  std::string counts() const {
    const auto count = [&](Result result) {
      return std::to_string(
          std::ranges::count(tests_, result, [](const auto& named) { return named.second.result; }));
    };
    return "tests=\"" + std::to_string(tests_.size()) + "\" failures=\"" + count(Result::failure) +
           "\" errors=\"" + count(Result::error) + "\" skipped=\"" + count(Result::skipped) + "\"";
  }

  std::string elements() const {
    std::string xml;
    for (const auto& [name, test] : tests_) {
      xml += "    <testcase classname=\"wavebench.compare\" name=\"" + xml_text(name) + "\" time=\"0\">" +
             element(test.result, xml_text(join(test.messages, "; "))) + "</testcase>\n";
    }
    return xml;
  }

 private:
  struct Test {
    Result result = Result::passed;
    std::vector<std::string> messages{};
  };

  // Some readers show a failure's attribute, and others its text.
  static std::string element(Result result, const std::string& message) {
    if (result == Result::passed) return "<system-out>" + message + "</system-out>";
    if (result == Result::skipped) return "<skipped message=\"" + message + "\"/>";
    const std::string tag = result == Result::error ? "error" : "failure";
    return "<" + tag + " message=\"" + message + "\">" + message + "</" + tag + ">";
  }

  Groups<Test> tests_;
};

Result result_of(const CaseComparison& item, const CompareOptions& options) {
  if (item.verdict == SpeedVerdict::slower) return Result::failure;
  if (item.verdict != SpeedVerdict::inconclusive) return Result::passed;
  return item.gated && options.fail_on_inconclusive ? Result::error : Result::skipped;
}

TestSuite tests_of(const Comparison& comparison) {
  TestSuite suite;
  for (const CaseComparison& item : comparison.cases) {
    suite.add(item.name, result_of(item, comparison.options),
              with_note(to_string(item.verdict), describe_doubts(item)) + ": " + describe_change(item));
  }
  const Result absent = comparison.options.fail_on_missing ? Result::failure : Result::skipped;
  for (const auto& item : comparison.less_accurate) suite.add(item.name, Result::failure, describe(item));
  for (const auto& [name, reason] : comparison.newly_failed)
    suite.add(name, Result::failure, "newly failed: " + reason);
  for (const auto& [name, reason] : comparison.still_failed)
    suite.add(name, Result::skipped, "failed before too: " + reason);
  for (const auto& [name, reason] : comparison.newly_skipped)
    suite.add(name, absent, "newly skipped: " + reason);
  for (const std::string& name : comparison.missing) suite.add(name, absent, "missing");
  for (const std::string& name : comparison.added) suite.add(name, Result::skipped, "added: no base time");
  // Otherwise a gate that could decide nothing would show as a run of harmless skips.
  if (outcome(comparison) == GateOutcome::undecided)
    suite.add("(the gate)", Result::error, headline(comparison));
  return suite;
}

}  // namespace

std::string comparison_junit(const Comparison& comparison) {
  const TestSuite suite = tests_of(comparison);
  std::string notes;
  for (const ContextDifference& item : comparison.differences) notes += xml_text(describe(item)) + "\n";
  notes += xml_text(headline(comparison)) + "\n" + xml_text(describe_method(comparison)) + "\n";
  for (const std::string& sentence : comparison.advice) notes += xml_text(sentence) + "\n";
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"wavebench "
         "compare\" " +
         suite.counts() + " time=\"0\">\n" + suite.elements() + "    <system-out>" + notes +
         "</system-out>\n  </testsuite>\n</testsuites>\n";
}

}  // namespace wavebench
