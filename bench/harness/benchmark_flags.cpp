#include "bench/harness/benchmark_flags.h"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

constexpr std::string_view prefix = "--benchmark_";

// Google Benchmark stops at 10^9 iterations, and a round of more than a day is a mistake.
constexpr double max_count = 1e9;
constexpr double max_seconds = 86400;

using Value = const std::string&;

std::string upper(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

bool truth(Value value) {
  constexpr auto untrue = std::to_array<std::string_view>({"FALSE", "NO", "OFF", "0", "F", "N"});
  return std::ranges::find(untrue, upper(value)) == untrue.end();
}

int count(std::string_view value) {
  const double number = parse_number(value).value_or(0);
  if (!(number >= 1 && number <= max_count) || number != std::floor(number)) {
    throw InputError("give a whole number from 1");
  }
  return static_cast<int>(number);
}

double seconds(std::string_view value) {
  if (value.ends_with('s')) value.remove_suffix(1);
  const double number = parse_number(value).value_or(-1);
  if (!(number >= 0 && number <= max_seconds)) throw InputError("give seconds, such as 0.5s");
  return number;
}

void set_min_time(BenchmarkFlags& flags, Value value) {
  if (value.ends_with('x')) {
    flags.iterations = count(std::string_view(value).substr(0, value.size() - 1));
  } else {
    flags.min_seconds = seconds(value);
    flags.iterations = flags.min_seconds == 0 ? 1 : 0;
  }
}

bool is_json(Value value) {
  if (value != "json" && value != "console") throw InputError("use json or console");
  return value == "json";
}

void set_time_unit(BenchmarkFlags& flags, Value value) {
  if (value != "ns" && value != "us" && value != "ms" && value != "s")
    throw InputError("use ns, us, ms or s");
  flags.time_unit = value;
}

void add_context(BenchmarkFlags& flags, Value value) {
  for (const std::string_view pair : split(value, ',')) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) throw InputError("give KEY=VALUE");
    if (pair.substr(0, equals) == "wavebench_schema") throw InputError("that key is taken");
    flags.context.emplace_back(pair.substr(0, equals), pair.substr(equals + 1));
  }
}

struct Flag {
  std::string_view name;
  std::string_view value;  // Empty for a switch.
  void (*set)(BenchmarkFlags&, Value);
};

constexpr auto known_flags = std::to_array<Flag>({
    {"filter", "=REGEX", [](BenchmarkFlags& f, Value v) { f.filter = v; }},
    {"list_tests", "", [](BenchmarkFlags& f, Value v) { f.list = truth(v); }},
    {"min_time", "=0.5s|10x", set_min_time},
    {"min_warmup_time", "=SECONDS", [](BenchmarkFlags& f, Value v) { f.warmup_seconds = seconds(v); }},
    {"dry_run", "", [](BenchmarkFlags& f, Value v) { f.iterations = truth(v) ? 1 : f.iterations; }},
    {"repetitions", "=N", [](BenchmarkFlags& f, Value v) { f.repetitions = count(v); }},
    {"enable_random_interleaving", "", [](BenchmarkFlags& f, Value v) { f.interleave = truth(v); }},
    {"report_aggregates_only", "", [](BenchmarkFlags& f, Value v) { f.aggregates_only |= truth(v); }},
    {"display_aggregates_only", "", [](BenchmarkFlags& f, Value v) { f.aggregates_only |= truth(v); }},
    {"format", "=console|json", [](BenchmarkFlags& f, Value v) { f.json_display = is_json(v); }},
    {"out", "=FILE", [](BenchmarkFlags& f, Value v) { f.out = v; }},
    {"out_format", "=json|console", [](BenchmarkFlags& f, Value v) { f.json_out = is_json(v); }},
    {"color", "", [](BenchmarkFlags& f, Value v) { f.colour = v == "auto" ? f.colour : truth(v); }},
    {"counters_tabular", "", [](BenchmarkFlags& f, Value v) { f.tabular = truth(v); }},
    {"context", "=KEY=VALUE,...", add_context},
    {"time_unit", "=ns|us|ms|s", set_time_unit},
});

void apply(const Flag& flag, BenchmarkFlags& flags, Value value, const std::string& source) {
  try {
    flag.set(flags, value);
  } catch (const InputError& error) {
    throw InputError("bad " + source + " " + quote(value) + ": " + error.what());
  }
}

void apply_argument(const std::string& argument, BenchmarkFlags& flags) {
  const std::size_t equals = argument.find('=');
  const std::string name = argument.substr(0, equals);
  const auto flag = std::ranges::find(known_flags, std::string_view(name).substr(prefix.size()), &Flag::name);
  if (flag == known_flags.end()) throw InputError("unknown flag " + quote(name) + ": see --help");
  if (equals == std::string::npos && !flag->value.empty()) {
    throw InputError(name + " needs a value: write " + name + std::string(flag->value));
  }
  apply(*flag, flags, equals == std::string::npos ? "" : argument.substr(equals + 1), name);
}

}  // namespace

BenchmarkFlags take_benchmark_flags(std::vector<std::string>& arguments) {
  BenchmarkFlags flags;
  flags.colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  for (const Flag& flag : known_flags) {
    const std::string variable = "BENCHMARK_" + upper(std::string(flag.name));
    if (const char* value = std::getenv(variable.c_str())) apply(flag, flags, value, variable);
  }
  for (const std::string& argument : arguments) {
    if (argument.starts_with(prefix)) apply_argument(argument, flags);
  }
  std::erase_if(arguments, [](const std::string& argument) { return argument.starts_with(prefix); });
  return flags;
}

void initialise_benchmark_library(const BenchmarkFlags& flags) {
  // The library has read the variables too, so its own output and listing are switched off by name. It keeps
  // a pointer to the first word.
  static std::vector<std::string> words;
  words = {"benchmark", "--benchmark_out=", "--benchmark_list_tests=false",
           "--benchmark_time_unit=" + flags.time_unit,
           std::string("--benchmark_enable_random_interleaving=") + (flags.interleave ? "true" : "false")};
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
}

std::string benchmark_flags_help() {
  std::string help = "Google Benchmark's flags:\n";
  for (const Flag& flag : known_flags)
    help.append("  ").append(prefix).append(flag.name).append(flag.value) += '\n';
  return help;
}

}  // namespace wavebench
