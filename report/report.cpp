#include "report/report.h"

#include <algorithm>
#include <array>
#include <climits>
#include <functional>

#include "compare/file_origin.h"
#include "core/text.h"
#include "report/chart_table.h"
#include "report/doubts.h"
#include "report/sections/sections.h"
#include "results/job_fields.h"

namespace wavebench::page {
namespace {

std::vector<std::string> facts(const Context& context) {
  std::vector<std::string> found;
  const auto add = [&](const char* key, const std::string& before, const std::string& after) {
    const std::string value = context_text(context, key);
    if (!value.empty() && value != "none" && value != "unknown") found.push_back(before + value + after);
  };
  const auto add_count = [&](const char* key, const std::string& noun, double least) {
    const double count = parse_number(context_text(context, key)).value_or(0);
    if (count >= least && count <= INT_MAX)
      found.push_back(count_text(static_cast<std::size_t>(count), noun));
  };
  add("tool", "timed by ", "");
  add(context.contains("cpu") ? "cpu" : "host_name", "", "");
  add("vector_target", "", "");
  add_count("threads", "thread", 1);
  if (!context.contains("threads")) add_count("num_cpus", "processor", 1);
  add("gpu", "", "");
  add_count("ranks", "rank", 2);
  add_count("nodes", "node", 2);
  add("mpi_library", "", "");
  add("compiler", "", "");
  add("build_type", "", " build");
  if (const std::string commit = commit_of(context); !commit.empty()) found.push_back("commit " + commit);
  if (context_text(context, "partial") != "true") add_count("launches", "launch", 1);
  add("date", "", "");
  return found;
}

bool is_noisy(const Case& item) {
  constexpr double noisy_ratio = 2;  // Of the slowest sample to the fastest.
  return item.max_seconds > noisy_ratio * item.min_seconds;
}

std::string stalls_text(Cases stalled) {
  std::ranges::stable_sort(stalled, {},
                           [](const Case* item) { return item->min_seconds / item->max_seconds; });
  const auto took = [](const Case* item) {
    return item->name + " took " + spread_text(item->time(), seconds_text);
  };
  return list_text(texts_of(stalled, took), 2);
}

/// What makes the run's times misleading.
std::vector<Note> run_warnings(const Run& run, bool has_noise_between_files) {
  const auto count = [&run](auto holds) { return run.where(holds).size(); };
  std::vector<Note> warnings;
  const auto warn = [&](const std::string& title, const std::string& detail) {
    warnings.push_back({title, detail, Tone::warning});
  };
  if (context_text(run.context, "build_type") == "Debug") {
    warn("This is a debug build", "Its times say little about an optimised one.");
  }
  if (run.context.contains("mpi_tuning_changed")) {
    warn("The MPI library's tuning changed between launches", "The variables shown are those of the first.");
  }
  if (const std::size_t crowded = count(&Case::is_oversubscribed); crowded > 0) {
    warn(count_text(crowded, "MPI case") + " had more ranks than processors",
         "Times marked as oversubscribed measure the scheduler, and not MPI.");
  }
  if (const std::size_t waiting = count([](const Case& item) { return item.labels.contains("unblocked"); })) {
    warn(count_text(waiting, "GPU case") + " timed with launch latency",
         "Queuing the work waited for the GPU, as synchronizing, allocating or a full launch queue does. So "
         "the "
         "stream could not be held until all of it was queued.");
  }
  if (const std::size_t noisy = count(is_noisy); 3 * noisy > run.cases.size()) {
    warn("The machine was noisy: " + std::to_string(noisy) + " of " + count_text(run.cases.size(), "case") +
             " varied more than twofold",
         "Read each time together with its spread.");
  }
  if (const Cases stalled = run.where(&Case::has_stalled); !stalled.empty()) {
    warn(count_text(stalled.size(), "case") + " had a stalled " + (run.is_ours ? "launch" : "sample"),
         stalls_text(stalled) + ". Charts cut such a spread off. Run those cases again on a quiet machine.");
  }
  if (!has_noise_between_files && run.cases.size() > 0 &&
      count([](const Case& item) { return item.samples > 1; }) == 0) {
    warn("Each case was timed once", "There is no spread to tell a difference from noise.");
  }
  return warnings;
}

/// Says how to get the charts that one of our runs has no cases for.
Section absent_section(const std::vector<Section>& sections) {
  struct Recipe {
    const char* id;
    const char* chart;
    const char* how;
    const char* command;
  };
  constexpr std::array recipes{
      Recipe{"crossover", "The crossover by mask length", "Sweep the length:",
             "wavebench run --taps 4,16,64,256,1024 --samples 2^16 --filter f32 --out crossover.json"},
      Recipe{"gpu", "GPU kernels and transfers",
             "On a machine with a CUDA device:", "wavebench run --filter gpu- --out gpu.json"},
      Recipe{"messages", "MPI latency and bandwidth",
             "In a build with MPI:", "wavebench run --ranks 2 --filter mpi/ --out mpi.json"}};
  Notes block;
  for (const Recipe& recipe : recipes) {
    if (std::ranges::count(sections, recipe.id, &Section::id) > 0) continue;
    block.push_back({.title = recipe.chart, .detail = recipe.how, .command = recipe.command});
  }
  return {"absent",
          "Not charted",
          "The run has no cases for these charts. wavebench report --merge puts several files on one page.",
          {block}};
}

bool is_empty(const Table& table) { return table.rows.empty(); }
bool is_empty(const auto& items) { return items.empty(); }

void append(std::vector<Section>& sections, Section section) {
  std::erase_if(section.blocks, [](const Block& block) {
    return std::visit([](const auto& content) { return is_empty(content); }, block);
  });
  if (!section.blocks.empty()) sections.push_back(std::move(section));
}

template <class T>
void extend(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void add_history(Document& document, const ReportInput& input, const Run& run, EngineStyles& styles) {
  const Source& base = input.sources[input.sources.size() - 2];
  const Source& next = input.sources.back();
  const Comparison comparison = compare(base.results, next.results, input.comparison);
  const std::vector<Note> differences = difference_warnings(comparison, base, next);
  document.warnings.insert(document.warnings.begin(), differences.begin(), differences.end());
  Timeline timeline{.by_date = input.by_date};
  for (const Source& source : input.sources) timeline.add(source.name, source.results);
  const History history = analyse_history(timeline, {.threshold = input.comparison.threshold});
  // Of just two files, the base is often recorded second.
  if (input.sources.size() > 2 && !history.order_doubt.empty())
    document.warnings.push_back({"The files may be out of order", history.order_doubt, Tone::warning});
  document.answers.push_back(
      history_answer(history, comparison, comparison_answer(comparison, base, run), run));
  // The section that the answer rests on comes first.
  std::array evidence{comparison_section(comparison, base, next, run),
                      trend_section(input.sources, history, styles)};
  if (document.answers.back().section == evidence.back().id) std::ranges::reverse(evidence);
  for (Section& section : evidence) append(document.sections, std::move(section));
}

void warn_of_unlike_parts(Document& document, std::span<const Source> parts) {
  for (const Source& part : parts.subspan(1)) {
    Comparison contexts =
        compare({.context = parts.front().results.context}, {.context = part.results.context});
    // Parts differ in these by design.
    std::erase_if(contexts.differences, [](const ContextDifference& item) {
      return item.field == "ranks" || item.field == "nodes" || item.field == "gpu" ||
             item.field == "thread_binding" || item.field == "mpi_launcher" || is_placement_field(item.field);
    });
    extend(document.warnings, difference_warnings(contexts, parts.front(), part));
  }
}

}  // namespace

Document make_report(const ReportInput& input) {
  const std::span<const Source> sources = input.sources;
  const bool has_history = sources.size() > 1 && !input.merge;
  const Run run(has_history ? sources.last(1) : sources);
  const Validations validations = input.validations;
  const std::vector<Contest> contests = find_contests(run);
  EngineStyles styles;

  Document document{run.is_ours || sources.empty() ? "wavebench report" : "Benchmark report",
                    facts(run.context)};
  for (const Doubt& doubt : find_doubts(run, validations))
    document.warnings.push_back({doubt.title, doubt.detail, Tone::warning});
  extend(document.warnings, run_warnings(run, has_history && sources.size() >= files_for_noise));
  if (sources.size() > 1 && input.merge) warn_of_unlike_parts(document, sources);
  document.answers.push_back(validation_answer(run, validations));
  extend(document.answers, speed_answers(run, contests));
  extend(document.answers, links_answers(run));
  document.answers.push_back(skips_answer(run, validations));

  std::vector<Section>& sections = document.sections;
  append(sections, failures_section(run, validations));
  if (input.acceptance && input.acceptance->limits)
    append(sections, limits_section(*input.acceptance->limits));
  append(sections, winners_section(contests));
  append(sections, skips_section(run, validations));
  if (has_history) add_history(document, input, run, styles);
  append(sections, engines_section(run, contests, styles));
  append(sections, sweep_section(run, styles));
  append(sections, accuracy_section(contests, styles));
  append(sections, cpu_roofline_section(run));
  append(sections, gpu_section(run, styles));
  append(sections, roofline_section(run, styles));
  append(sections, kernels_section(run));
  append(sections, tuning_section(run));
  append(sections, links_section(run));
  append(sections, messages_section(run));
  append(sections, contention_section(run));
  append(sections, distributed_section(run));
  append(sections, host_checks_section(run));
  append(sections, conformance_section(validations));
  append(sections, findings_section(run, validations));
  append(sections, other_cases_section(run));
  append(sections, all_cases_section(run));
  if (run.is_ours && !input.acceptance) append(sections, absent_section(sections));
  append(sections, job_section(run));
  append(sections, context_section(sources));
  if (input.acceptance) lead_with_verdict(document, *input.acceptance);
  return document;
}

}  // namespace wavebench::page
