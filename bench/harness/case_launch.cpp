#include "bench/harness/case_launch.h"

#include <utility>

#include "results/case_id.h"
#include "results/case_summary.h"
#include "system/machine_trouble.h"

namespace wavebench {

void attempt_case(const Case& item, ResultFile& results, const std::function<void()>& step) {
  if (!item.skip_reason.empty()) results.skip(item.name, item.skip_reason);
  if (results.has_reason(item.name)) return;
  try {
    step();
  } catch (const Unavailable& error) {
    results.skip(item.name, error.what());
  } catch (const std::exception& error) {
    if (const auto trouble = machine_trouble(error)) throw Error(*trouble);
    results.fail(item.name, error.what());
  } catch (...) {
    results.fail(item.name, "threw something that is not a std::exception");
  }
}

void note_device(const std::string& name, const Labels& labels, ResultFile& results) {
  if (find_in(labels, "device") == "gpu") results.gpu_engines.insert(CaseId::parse(name).subject);
}

Entry entry_of(const Case& item, const Round& round, Findings findings, double first_seconds) {
  const auto iterations = static_cast<double>(round.iterations);
  const double per_second = iterations / round.seconds;
  if (findings.items > 0) findings.counters["items_per_second"] = findings.items * per_second;
  if (findings.bytes > 0) findings.counters["bytes_per_second"] = findings.bytes * per_second;
  if (findings.flops > 0) findings.counters["flops_per_second"] = findings.flops * per_second;
  findings.counters["first_run_seconds"] = first_seconds;
  findings.labels.insert(item.labels.begin(), item.labels.end());
  return {.name = item.name,
          .iterations = round.iterations,
          .real_seconds = round.seconds / iterations,
          .cpu_seconds = round.cpu_seconds / iterations,
          .counters = std::move(findings.counters),
          .labels = std::move(findings.labels)};
}

void launch_case(const Case& item, double min_seconds, std::int64_t launch, ResultFile& results) {
  note_device(item.name, item.labels, results);
  attempt_case(item, results, [&] {
    const std::unique_ptr<Measurement> measurement = item.prepare();
    const double first_seconds = measurement->run(1);
    const Round round =
        time_long_round(*measurement, {.iterations = 1, .seconds = first_seconds}, min_seconds);
    Entry entry = entry_of(item, round, measurement->check(), first_seconds);
    entry.launch = launch;
    note_device(item.name, entry.labels, results);
    results.benchmarks.push_back(std::move(entry));
  });
}

}  // namespace wavebench
