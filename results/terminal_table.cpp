#include "results/terminal_table.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <span>
#include <utility>

#include "core/text.h"
#include "results/case_summary.h"
#include "results/markup_text.h"

namespace wavebench {
namespace {

using Row = std::vector<std::string>;

std::string fixed(double value, int decimals) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
  return text.data();
}

std::string three_digits(double value) { return fixed(value, value < 9.995 ? 2 : (value < 99.95 ? 1 : 0)); }

// Each unit is a thousand of the one before.
std::string in_units(double value, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  return three_digits(value) + " " + units[unit];
}

std::string rate_cell(const CaseSummary& summary) {
  if (const auto items = summary.counters.find("items_per_second"); items != summary.counters.end()) {
    const auto item = summary.labels.find("item");
    return format_rate(items->second,
                       (item == summary.labels.end() ? "item" : plain_text(item->second)) + "/s");
  }
  const auto bytes = summary.counters.find("bytes_per_second");
  return bytes == summary.counters.end() ? "" : format_rate(bytes->second, "B/s");
}

std::string error_cell(const CaseSummary& summary, std::string_view key) {
  const auto counter = summary.counters.find(key);
  if (counter == summary.counters.end()) return {};
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.2g", counter->second);
  return text.data();
}

/// What a time alone does not say.
std::string notes_cell(const CaseSummary& summary) {
  std::vector<std::string> notes;
  if (summary.is_far_below_floor()) notes.emplace_back("FAR BELOW THE FLOOR");
  if (summary.labels.contains("proves_little")) notes.emplace_back("the check proves little on this signal");
  if (const auto ran = summary.labels.find("ran"); ran != summary.labels.end())
    notes.push_back("ran " + plain_text(ran->second));
  if (summary.labels.contains("oversubscribed")) notes.emplace_back("oversubscribed");
  for (const char* key : {"fairness", "speedup", "raw_ratio"}) {
    const auto counter = summary.counters.find(key);
    if (counter != summary.counters.end()) notes.push_back(key + (" " + fixed(counter->second, 2)));
  }
  return join(notes, ", ");
}

Row case_row(const CaseSummary& summary) {
  const bool has_spread = summary.samples > 1 && summary.median_seconds > 0;
  const double range = summary.max_seconds - summary.min_seconds;
  return {plain_text(summary.name),
          format_seconds(summary.median_seconds),
          has_spread ? fixed(100 * range / summary.median_seconds, 0) + "%" : "",
          summary.floor_ratio ? three_digits(*summary.floor_ratio) : "",
          rate_cell(summary),
          error_cell(summary, "error_ratio"),
          error_cell(summary, "rel_l2"),
          notes_cell(summary)};
}

std::string machine_lines(const Context& context) {
  const auto line = [&](std::initializer_list<const char*> keys) {
    std::vector<std::string> parts;
    for (const char* key : keys) {
      const std::string value = context_text(context, key);
      if (!value.empty()) parts.push_back(key + (": " + plain_text(value)));
    }
    return parts.empty() ? "" : join(parts, ", ") + "\n";
  };
  return line({"cpu", "vector_target", "threads", "gpu"}) + line({"commit", "compiler", "build_type"});
}

std::string untimed_lines(const std::string& title, const std::vector<UntimedCase>& cases) {
  std::string text = cases.empty() ? "" : "\n" + title + ":\n";
  for (const UntimedCase& item : cases) text += "  " + plain_text(item.name + ": " + item.reason) + "\n";
  return text;
}

/// One missing GPU skips dozens of cases, so each reason gets one line. The result file names them all.
std::vector<UntimedCase> one_for_each_reason(const std::vector<UntimedCase>& cases) {
  std::map<std::string_view, std::int64_t> counts;
  for (const UntimedCase& item : cases) ++counts[item.reason];
  std::vector<UntimedCase> lines;
  for (const UntimedCase& item : cases) {
    const std::int64_t count = std::exchange(counts[item.reason], 0);
    if (count == 0) continue;
    lines.push_back(
        {item.name + (count > 1 ? " and " + std::to_string(count - 1) + " more" : ""), item.reason});
  }
  return lines;
}

}  // namespace

std::string result_table(const ResultFile& results) {
  const std::vector<CaseSummary> summaries = summarise(results);
  std::string text = machine_lines(results.context);
  if (!summaries.empty()) {
    std::vector<Row> rows{{"case", "time", "spread", "x floor", "rate", "error ratio", "rel L2"}};
    for (const CaseSummary& summary : summaries) rows.push_back(case_row(summary));
    text +=
        "\n" + align_columns(rows) +
        "\ntime: median of the launches. spread: their range over the median. x floor: time over that of\n"
        "just writing the output. error ratio: error over the most that is allowed.\n";
  }
  if (std::ranges::any_of(summaries, &CaseSummary::is_far_below_floor)) {
    text +=
        "\nWARNING: a time far below the floor is too short to have written the output. Do not trust it.\n";
  }
  std::vector<UntimedCase> findings;
  findings.reserve(results.findings.size());
  for (const PlatformFinding& item : results.findings) findings.push_back({item.name, item.detail});
  text += untimed_lines("Platform findings", findings);
  text += untimed_lines("Skipped", one_for_each_reason(results.skipped));
  text += untimed_lines("FAILED", results.failed);
  return text + "\n" + std::to_string(summaries.size()) + " timed and checked, " +
         std::to_string(results.skipped.size()) + " skipped, " + std::to_string(results.failed.size()) +
         " failed" + (results.is_partial() ? "; PARTIAL: the run did not do all that was asked\n" : "\n");
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += i == 0 ? row[i] + padding : "  " + padding + row[i];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }
  return text;
}

std::string format_seconds(double seconds) {
  return in_units(seconds * 1e9, std::array{"ns", "us", "ms", "s"});
}

std::string format_rate(double value, std::string_view unit) {
  return in_units(value, std::array{"", "k", "M", "G", "T", "P"}).append(unit);
}

}  // namespace wavebench
