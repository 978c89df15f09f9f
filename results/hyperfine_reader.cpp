// Reads the JSON of `hyperfine --export-json`. Each command is a case, and each run of it a process.
#include <algorithm>
#include <optional>
#include <unordered_map>

#include "core/median.h"
#include "core/wording.h"
#include "results/format_reader.h"

namespace wavebench {
namespace {

// With --ignore-failure, hyperfine times runs that fail. Early versions do not record exit codes.
std::optional<std::string> failure_of_command(const JsonFields& item) {
  if (!item.has("exit_codes")) return std::nullopt;
  const nlohmann::json& codes = item.array("exit_codes");
  if (!std::ranges::all_of(codes, [](const auto& code) { return code.is_number() || code.is_null(); }))
    item.reject("exit_codes", "is not an array of exit codes");
  const auto is_failure = [](const nlohmann::json& code) { return code != 0; };
  const auto first = std::ranges::find_if(codes, is_failure);
  if (first == codes.end()) return std::nullopt;
  return std::to_string(std::ranges::count_if(codes, is_failure)) + " of " + count_text(codes.size(), "run") +
         " failed; the first " +
         (first->is_null() ? "was ended by a signal" : "exited with status " + first->dump());
}

class HyperfineReader : public FormatReader {
 public:
  static bool owns_item(const JsonFields& item) {
    return item.has("command") && (item.has("mean") || item.has("times"));
  }
  static bool owns_file(const JsonFields& file, bool is_empty) {
    return is_empty && file.items().size() == 1 && file.has("results");
  }

  void take(const JsonFields& item) override {
    Command& command = commands_.emplace_back();
    Entry& model = command.model;
    model.name = item.name("command");
    ++uses_[model.name];
    if (item.has_value("parameters")) {
      const JsonFields parameters = item.object("parameters");
      for (const auto& [key, value] : parameters.items())
        model.labels[key] = value.is_number() ? value.dump() : parameters.text(key);
    }
    command.failure = failure_of_command(item);
    if (command.failure) return;
    for (const char* part : {"user", "system"}) model.cpu_seconds += item.has(part) ? item.amount(part) : 0;
    if (item.has_value("memory_usage_byte") && !item.array("memory_usage_byte").empty())
      model.counters["memory_usage_byte"] = median(item.amounts("memory_usage_byte"));
    if (item.has_value("times")) command.seconds = item.amounts("times");
    if (!command.seconds.empty()) return;
    command.seconds = {item.amount("mean")};
    if (item.has_value("stddev") && item.has("exit_codes") && item.array("exit_codes").size() > 1)
      model.summary = SampleSummary{std::ssize(item.array("exit_codes")), item.amount("stddev")};
  }

  ResultFile finish(const JsonFields&) override {
    ResultFile results{.context = {{"tool", "hyperfine"}}};
    Namesakes namesakes;
    for (auto& [model, seconds, failure] : commands_) {
      // A parameter that only --prepare uses, or one --command-name for all, leaves the commands alike.
      const auto setting = [](const auto& label) { return label.first + " = " + label.second; };
      const std::string settings = uses_[model.name] > 1 ? join(texts_of(model.labels, setting), ", ") : "";
      model.name = namesakes.next(with_note(model.name, settings));
      if (failure) results.failed.push_back({model.name, *failure});
      add_series(model, seconds, results.benchmarks);
    }
    return results;
  }

 private:
  struct Command {
    Entry model{};
    std::vector<double> seconds{};
    std::optional<std::string> failure{};
  };

  std::vector<Command> commands_;
  std::unordered_map<std::string, std::size_t> uses_;
};

}  // namespace

const ResultFormat hyperfine_format{"results", HyperfineReader::owns_item, HyperfineReader::owns_file,
                                    make_format_reader<HyperfineReader>};

}  // namespace wavebench
