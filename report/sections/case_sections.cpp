#include <algorithm>
#include <cmath>

#include "compare/file_origin.h"
#include "core/text.h"
#include "report/sections/sections.h"
#include "results/job_fields.h"

namespace wavebench::page {
namespace {

// The table of all cases has the rest.
constexpr std::size_t most_charts = 24;
constexpr std::size_t most_rows = 18;
// Fewer sizes than this make no curve.
constexpr std::size_t least_sizes = 3;

bool has_own_section(const Case& item) {
  return item.is_checked && (item.id.kind == "conv" || item.id.kind == "mpi");
}

/// The family is what a chart is named after: "BM_Sort", "plan", or "limit/write".
std::string family_of(const Case& item) {
  const bool is_limit = item.is_checked && item.id.kind == "limit" && !item.id.precision.empty();
  return CaseId{.kind = item.id.kind, .subject = is_limit ? item.id.subject : ""}.name();
}

/// Google Benchmark's first argument, named or not, and the rest of the name with an N in its place.
std::optional<std::pair<double, std::string>> first_argument(const std::string& name) {
  const std::vector<std::string_view> parts = split(name, '/');
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::string_view digits = part.substr(part.rfind(':') + 1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != digits.npos) continue;
    const auto start = static_cast<std::size_t>(digits.data() - name.data());
    return std::pair{parse_number(digits).value_or(0), std::string(name).replace(start, digits.size(), "N")};
  }
  return std::nullopt;
}

std::optional<Plot> argument_plot(const std::string& family, const Cases& cases) {
  Groups<Curve> curves;
  for (const Case* item : cases) {
    const auto argument = item->is_checked ? std::nullopt : first_argument(item->name);
    if (!argument || argument->first <= 0) return std::nullopt;
    curves[argument->second][argument->first] = item->time();
  }
  constexpr std::size_t most_curves = 7;
  const auto is_short = [](const auto& named) { return named.second.size() < least_sizes; };
  if (curves.size() > most_curves || std::ranges::any_of(curves, is_short)) return std::nullopt;
  Plot plot{family, "", {"N", size_text, Axis::sizes}, {"time", seconds_text}};
  for (const auto& [name, curve] : curves)
    plot.series.push_back(to_series(name, static_cast<int>(plot.series.size()), curve));
  return plot;
}

RowChart family_chart(const std::string& family, const Cases& cases, std::size_t prefix) {
  // A limit is a property of the machine, and its rate is what people quote.
  const bool by_rate = cases.front()->is_checked && cases.front()->id.kind == "limit" &&
                       std::ranges::all_of(cases, [&](const Case* item) {
                         return item->rate() && item->rate_unit() == cases.front()->rate_unit();
                       });
  RowChart chart{family, "", {"time", seconds_text}};
  if (by_rate) chart.axis = {"rate", rate_format(cases.front()->rate_unit()), Axis::linear};
  if (cases.size() > most_rows)
    chart.caption =
        "The first " + std::to_string(most_rows) + " of " + count_text(cases.size(), "case") + ".";
  for (const Case* item : std::span(cases).first(std::min(cases.size(), most_rows))) {
    const std::string label = item->name.size() > prefix ? item->name.substr(prefix) : item->name;
    chart.rows.push_back({label, by_rate ? item->rate() : item->time(),
                          join_given({item->label("method"), item->ran_note()}, ", ")});
  }
  return chart;
}

std::vector<Cell> case_row(const Case& item) {
  const auto rate = item.rate();
  return {
      {.text = item.name, .note = item.notes(), .tone = item.is_implausible() ? Tone::warning : Tone::plain},
      figure_cell(item.median_seconds, seconds_text),
      spread_cell(item),
      figure_cell(item.floor_ratio, times_text),
      rate ? figure_cell(rate->value, rate_format(item.rate_unit())) : Cell{},
      figure_cell(item.counter("error_ratio"), number_text),
      figure_cell(item.counter("rel_l2"), number_text),
      {std::to_string(item.samples), static_cast<double>(item.samples)}};
}

std::string means_remark(const Run& run) {
  if (run.where([](const Case& item) { return item.relative_deviation.has_value(); }).empty()) return "";
  return " Where the file holds only a summary of the samples, the time is their mean, and their range is "
         "unknown.";
}

Table files_table(std::span<const Source> sources) {
  Table table{"Files", {{"file"}, {"name", Column::name}}};
  const std::vector<std::string> keys{"commit", "date", "host_name", "cpu", "threads", "build_type"};
  for (const std::string& key : keys) table.columns.push_back({key, Column::text});
  for (const Source& source : sources) {
    const auto number = static_cast<double>(table.rows.size() + 1);
    std::vector<Cell> row{{number_text(number), number}, {source.name}};
    const Context& context = source.results.context;
    for (const std::string& key : keys)
      row.push_back({key == "commit" ? commit_of(context) : context_text(context, key)});
    table.rows.push_back(std::move(row));
  }
  drop_empty_columns(table);
  return table;
}

}  // namespace

Cell figure_cell(std::optional<double> value, const Format& format) {
  return value && std::isfinite(*value) ? Cell{format(*value), value} : Cell{};
}

void drop_empty_columns(Table& table) {
  for (auto column = std::ssize(table.columns) - 1; column > 0; --column) {
    const auto is_blank = [column](const std::vector<Cell>& row) { return row.begin()[column].text.empty(); };
    if (!std::ranges::all_of(table.rows, is_blank)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
}

Cell spread_cell(const Case& item) {
  if (const auto deviation = item.relative_deviation)
    return {percent_text(*deviation), deviation, "standard deviation"};
  if (item.samples < 2 || !(item.median_seconds > 0)) return {};
  const double spread = (item.max_seconds - item.min_seconds) / item.median_seconds;
  if (!item.has_stalled()) return {percent_text(spread), spread};
  return {times_text(item.max_seconds / item.min_seconds), spread, "stalled", Tone::warning};
}

Section other_cases_section(const Run& run) {
  Groups<Cases> families;
  for (const auto& [name, item] : run.cases) {
    if (!has_own_section(item)) families[family_of(item)].push_back(&item);
  }
  Charts block;
  Cases singles;
  for (const auto& [family, cases] : families) {
    if (cases.size() == 1 && !cases.front()->is_checked) {
      singles.push_back(cases.front());
    } else if (auto plot = argument_plot(family, cases)) {
      block.emplace_back(std::move(*plot));
    } else {
      block.emplace_back(family_chart(family, cases, family.size() + 1));
    }
  }
  if (!singles.empty()) block.emplace_back(family_chart("Single cases", singles, 0));

  Section section{"other", "Times",
                  "Each time is the median of the samples, with their range." + means_remark(run)};
  if (run.is_ours) {
    section = {"other", "Limits and set-up",
               "What the machine can do at best, and what comes before a run: making masks and planning."};
  }
  if (block.size() > most_charts) {
    section.introduction += " These are the first " + std::to_string(most_charts) + " of " +
                            count_text(block.size(), "chart") + ".";
    block.resize(most_charts);
  }
  section.blocks.emplace_back(std::move(block));
  return section;
}

Section all_cases_section(const Run& run) {
  Section section{"cases", "All cases",
                  "The time is a median, and the spread is the range over it." + means_remark(run)};
  if (run.is_ours)
    section.introduction += " The error ratio is the worst error over its limit: up to 1 passes.";
  Table table{section.title,
              {{"case", Column::name},
               {"time"},
               {"spread"},
               {"over floor"},
               {"rate"},
               {"error ratio"},
               {"rel L2"},
               {run.is_ours ? "launches" : "samples"}}};
  for (const auto& [name, item] : run.cases) table.rows.push_back(case_row(item));
  drop_empty_columns(table);
  section.blocks.emplace_back(std::move(table));
  return section;
}

Section job_section(const Run& run) {
  Section section{"job", "MPI job",
                  "Where the ranks ran, and the library's tuning variables as they saw them."};
  if (!records_job(run.context)) return section;
  Table table{section.title, {{"setting", Column::name}, {"value", Column::prose}}};
  for (const std::string name : {"library", "launcher", "hosts", "mapping", "binding"}) {
    if (const std::string value = context_text(run.context, "mpi_" + name); !value.empty())
      table.rows.push_back({{name}, {value}});
  }
  const Context tuning = tuning_fields(run.context);
  for (const auto& [key, value] : tuning)
    table.rows.push_back({{key.substr(tuning_prefix.size())}, {context_text(tuning, key)}});
  if (tuning.empty()) table.rows.push_back({{"tuning variables"}, {"none"}});
  section.blocks.emplace_back(std::move(table));
  return section;
}

Section context_section(std::span<const Source> sources) {
  Section section{"machine", "Machine and build"};
  if (sources.empty()) return section;
  if (sources.size() > 1) section.blocks.emplace_back(files_table(sources));
  const Context& context = sources.back().results.context;
  Table table{section.title, {{"field", Column::name}, {"in " + sources.back().name, Column::prose}}};
  for (const auto& [key, value] : context) {
    const bool is_in_job_section =
        records_job(context) && (is_placement_field(key) || key.starts_with(tuning_prefix));
    if (!is_in_job_section) table.rows.push_back({{key}, {context_text(context, key)}});
  }
  section.blocks.emplace_back(std::move(table));
  return section;
}

}  // namespace wavebench::page
