// Reads the JSON of pytest-benchmark: --benchmark-json lists every round, and --benchmark-save does not.
#include <algorithm>

#include "results/format_reader.h"

namespace wavebench {
namespace {

// In whole seconds and with its zone, as other files have it. Without a zone, it is UTC.
std::string date_with_zone(std::string date) {
  if (const std::size_t point = date.find('.'); point != date.npos)
    date.erase(point, date.find_first_not_of("0123456789", point + 1) - point);
  return date.size() == std::string_view("2024-01-31T23:59:59").size() ? date + "Z" : date;
}

// Hooks let a project change any of these fields, so none is required.
Context pytest_context(const JsonFields& file) {
  Context context{{"tool", "pytest-benchmark"}};
  const auto copy = [&context](const JsonFields& from, const char* key, const char* as) {
    if (from.has_text(key) && !from.text(key).empty()) context.emplace(as, from.text(key));
  };
  if (file.has_text("datetime")) context["date"] = date_with_zone(file.text("datetime"));
  if (file.has_object("commit_info")) {
    const JsonFields commit = file.object("commit_info");
    if (!commit.has_text("id") || (commit.text("id") != "unversioned" && commit.text("id") != "unknown")) {
      copy(commit, "id", "commit");
      copy(commit, "branch", "branch");
      if (commit.has("dirty") && commit.items().at("dirty") == true) context["dirty"] = true;
    }
  }
  if (!file.has_object("machine_info")) return context;
  const JsonFields machine = file.object("machine_info");
  copy(machine, "node", "host_name");
  copy(machine, "system", "system");
  if (machine.has_text("python_implementation") && machine.has_text("python_version"))
    context["compiler"] = machine.text("python_implementation") + " " + machine.text("python_version");
  if (machine.has_object("cpu")) {
    const JsonFields cpu = machine.object("cpu");
    for (const char* key : {"brand_raw", "brand"}) copy(cpu, key, "cpu");
    if (cpu.has_whole_number("count")) context["num_cpus"] = cpu.count_or("count", 0);
  }
  copy(machine, "processor", "cpu");
  return context;
}

class PytestBenchmarkReader : public FormatReader {
 public:
  static bool owns_item(const JsonFields& item) {
    return item.has("stats") &&
           (item.has("fullname") || (item.has_object("stats") && item.object("stats").has("rounds")));
  }
  static bool owns_file(const JsonFields& file, bool) {
    return file.has("benchmarks") && file.has("machine_info") && file.has("commit_info");
  }

  void take(const JsonFields& item) override {
    const JsonFields stats = item.object("stats");
    Entry model{.name = namesakes_.next(item.name(item.has("fullname") ? "fullname" : "name")),
                .iterations = stats.count_or("iterations", 1)};
    if (item.has_value("extra_info")) {
      const JsonFields extra = item.object("extra_info");
      for (const auto& [key, value] : extra.items()) {
        if (value.is_number()) model.counters[key] = value.get<double>();
      }
    }
    const std::int64_t listed = stats.has_value("data") ? std::ssize(stats.array("data")) : 0;
    const std::int64_t rounds = stats.count_or("rounds", listed);
    // People cut the long list short to store a file. The summary still covers every round.
    const bool lists_all = listed > 0 && listed >= rounds;
    const std::vector<double> seconds = lists_all ? stats.amounts("data") : std::vector{stats.amount("mean")};
    if (!lists_all && rounds > 1) model.summary = SampleSummary{rounds, stats.amount("stddev")};
    add_series(model, seconds, results_.benchmarks);
  }

  ResultFile finish(const JsonFields& file) override {
    results_.context = pytest_context(file);
    return std::move(results_);
  }

 private:
  ResultFile results_;
  Namesakes namesakes_;
};

}  // namespace

const ResultFormat pytest_benchmark_format{"benchmarks", PytestBenchmarkReader::owns_item,
                                           PytestBenchmarkReader::owns_file,
                                           make_format_reader<PytestBenchmarkReader>};

}  // namespace wavebench
