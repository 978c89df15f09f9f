#include "results/terminal_table.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/text.h"
#include "core/wording.h"
#include "results/case_id.h"
#include "results/case_summary.h"
#include "results/cpu_roofline.h"
#include "results/device_shares.h"
#include "results/groups.h"
#include "results/host_check.h"
#include "results/markup_text.h"
#include "results/survey_text.h"

namespace wavebench {
namespace {

using Row = std::vector<std::string>;

std::string three_digits(double value) {
  return printed(value < 9.995 ? "%.2f" : (value < 99.95 ? "%.1f" : "%.0f"), value);
}

// Each unit is a thousand of the one before.
std::string in_units(double value, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  return three_digits(value) + " " + units[unit];
}

std::string rate_cell(const CaseSummary& summary) {
  if (const auto items = find_in(summary.counters, "items_per_second"))
    return format_rate(*items, plain_text(find_in(summary.labels, "item").value_or("item")) + "/s");
  const auto bytes = find_in(summary.counters, "bytes_per_second");
  return bytes ? format_rate(*bytes, "B/s") : "";
}

std::string error_cell(const CaseSummary& summary, std::string_view key) {
  const auto error = find_in(summary.counters, key);
  return error ? printed("%.2g", *error) : "";
}

bool is_marked_unchecked(const CaseSummary& summary) { return summary.labels.contains(unchecked_label); }

/// What a time alone does not say.
std::string notes_cell(const CaseSummary& summary, const DeviceShares& shares,
                       const std::optional<CpuRoofline>& roofline) {
  std::vector<std::string> notes;
  if (is_marked_unchecked(summary)) notes.emplace_back("not checked");
  if (summary.relative_deviation) notes.push_back("mean of " + std::to_string(summary.samples));
  if (summary.is_far_below_floor()) notes.emplace_back("FAR BELOW THE FLOOR");
  if (summary.labels.contains("proves_little")) notes.emplace_back("the check proves little on this signal");
  if (summary.labels.contains("own_check")) notes.emplace_back("judged by its own check");
  if (const auto ran = find_in(summary.labels, "ran")) notes.push_back("ran " + plain_text(*ran));
  if (summary.labels.contains("oversubscribed")) notes.emplace_back("oversubscribed");
  if (shares.bandwidth) notes.push_back(printed("%.0f%% of bandwidth", 100 * shares.bandwidth->part()));
  if (shares.arithmetic) notes.push_back(printed("%.0f%% of FMA peak", 100 * shares.arithmetic->part()));
  if (roofline && roofline->is_arithmetic_bound)
    notes.push_back(three_digits(roofline->ratio) + " x roofline");
  if (const auto& peer = summary.best_peer)
    notes.push_back(three_digits(peer->speed) + " x the speed of " + plain_text(peer->engine));
  for (const std::string& note : summary.gpu_notes()) notes.push_back(plain_text(note));
  for (const char* key : {"fairness", "speedup", "raw_ratio"}) {
    if (const auto value = find_in(summary.counters, key)) notes.push_back(key + printed(" %.2f", *value));
  }
  if (const auto bus = find_in(summary.counters, "bus_bytes_per_second"))
    notes.push_back("bus " + format_rate(*bus, "B/s"));
  if (summary.counters.contains("overlapped_seconds"))
    notes.push_back(printed("overlap %.0f%%", 100 * find_in(summary.counters, "overlap").value_or(0)));
  if (const CaseId id = CaseId::parse(summary.name); id.kind == "mpi" && id.subject == "ping-pong")
    notes.emplace_back("round trip, with probes");
  return join(notes, ", ");
}

std::string spread_figure(const CaseSummary& summary) {
  if (summary.relative_deviation) return printed("sd %.1f%%", 100 * *summary.relative_deviation);
  if (summary.samples < 2 || !(summary.median_seconds > 0)) return "";
  return printed("%.0f%%", 100 * (summary.max_seconds - summary.min_seconds) / summary.median_seconds);
}

Row case_row(const CaseSummary& summary, bool is_on_gpu, const FindCase& find) {
  return {plain_text(summary.name),
          format_seconds(summary.median_seconds),
          spread_figure(summary),
          summary.floor_ratio ? three_digits(*summary.floor_ratio) : "",
          rate_cell(summary),
          error_cell(summary, "error_ratio"),
          error_cell(summary, "rel_l2"),
          is_on_gpu ? notes_cell(summary, device_shares(summary, find), {})
                    : notes_cell(summary, {}, cpu_roofline(summary, find))};
}

bool times_single_calls(const CaseSummary& summary) {
  return !is_marked_unchecked(summary) && summary.counters.contains("call_median_seconds");
}

/// Those cases have other columns than the rest.
std::string single_calls_table(const std::vector<CaseSummary>& summaries) {
  std::vector<Row> rows{{"case", "time", "spread", "rate", "median", "p99", "max"}};
  for (const CaseSummary& summary : summaries) {
    if (!times_single_calls(summary)) continue;
    Row& row = rows.emplace_back(Row{plain_text(summary.name), format_seconds(summary.median_seconds),
                                     spread_figure(summary), rate_cell(summary)});
    for (const char* key : {"call_median_seconds", "call_p99_seconds", "call_max_seconds"}) {
      const auto seconds = find_in(summary.counters, key);
      row.push_back(seconds ? format_seconds(*seconds) : "");
    }
    row.push_back(notes_cell(summary, {}, {}));
  }
  if (rows.size() == 1) return "";
  return "\n" + align_columns(rows) +
         "\ntime: mean call of the slowest rank. median, p99, max: of single calls. Each is the median of "
         "the launches.\n";
}

/// The first row is the headings.
void drop_blank_columns(std::vector<Row>& rows) {
  for (auto column = std::ssize(rows.front()); column-- > 0;) {
    if (!std::all_of(rows.begin() + 1, rows.end(),
                     [column](const Row& row) { return row.begin()[column].empty(); }))
      continue;
    for (Row& row : rows) row.erase(row.begin() + column);
  }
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

/// One missing GPU skips dozens of cases, so each reason gets one line. The result file names them all.
std::vector<UntimedCase> one_for_each_reason(const std::vector<UntimedCase>& cases) {
  Groups<std::vector<std::string>> reasons;
  for (const UntimedCase& item : cases) reasons[item.reason].push_back(item.name);
  std::vector<UntimedCase> lines;
  for (const auto& [reason, names] : reasons) {
    const std::size_t more = names.size() - 1;
    lines.push_back({names.front() + (more > 0 ? " and " + std::to_string(more) + " more" : ""), reason});
  }
  return lines;
}

}  // namespace

std::string result_table(const ResultFile& results) {
  const std::vector<CaseSummary> summaries = summarise(results);
  const auto unchecked = static_cast<std::size_t>(std::ranges::count_if(summaries, is_marked_unchecked));
  std::string text = machine_lines(results.context);
  if (!std::ranges::all_of(summaries, times_single_calls)) {
    std::vector<Row> rows{{"case", "time", "spread", "x floor", "rate", "error ratio", "rel L2"}};
    const FindCase find = [&](const std::string& name) {
      const auto found = std::ranges::find(summaries, name, &CaseSummary::name);
      return found == summaries.end() ? nullptr : &*found;
    };
    for (const CaseSummary& summary : summaries) {
      if (times_single_calls(summary)) continue;
      const bool is_on_gpu = results.gpu_engines.contains(CaseId::parse(summary.name).subject);
      rows.push_back(case_row(summary, is_on_gpu, find));
    }
    if (unchecked == summaries.size()) drop_blank_columns(rows);
    text += "\n" + align_columns(rows) +
            "\ntime: median of the launches. spread: their range over the median." +
            (unchecked == summaries.size()
                 ? "\n"
                 : " x floor: time over that of\n"
                   "just writing the output. error ratio: error over the most that is allowed.\n");
  }
  text += single_calls_table(summaries);
  if (std::ranges::any_of(summaries, &CaseSummary::is_far_below_floor)) {
    text +=
        "\nWARNING: a time far below the floor is too short to have written the output. Do not trust it.\n";
  }
  if (std::ranges::any_of(summaries, [](const CaseSummary& item) { return item.throttled_samples > 0; }))
    text +=
        "\nWARNING: the GPU was throttled in some cases, so their times depend on its power and cooling.\n";
  const auto describe = [](const PlatformFinding& item) { return item.name + ": " + item.detail; };
  text +=
      "\n" + surveys_text(results) + terminal_list("Platform findings", texts_of(results.findings, describe));
  text += terminal_list("Skipped", with_reasons(one_for_each_reason(results.skipped)));
  text += terminal_list("FAILED", with_reasons(results.failed));
  const std::size_t on_host = count_right_on_host(results.skipped);
  if (unchecked == 0 || unchecked < summaries.size())
    text += std::to_string(summaries.size() - unchecked) + " timed and checked, ";
  if (unchecked > 0) text += std::to_string(unchecked) + " timed but not checked by wavebench, ";
  return text +
         with_note(std::to_string(results.skipped.size()) + " skipped",
                   on_host == 0 ? "" : std::to_string(on_host) + " of them right on the host layer") +
         ", " + std::to_string(results.failed.size()) + " failed" +
         (results.is_partial() ? "; PARTIAL: the run did not do all that was asked\n" : "\n");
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

std::vector<std::string> with_reasons(const std::vector<UntimedCase>& cases) {
  return texts_of(cases, [](const UntimedCase& item) { return item.name + ": " + item.reason; });
}

std::string terminal_list(const std::string& title, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : title + ":\n  " + join(texts_of(lines, plain_text), "\n  ") + "\n\n";
}

std::string format_seconds(double seconds) {
  return in_units(seconds * 1e9, std::array{"ns", "us", "ms", "s"});
}

std::string format_rate(double value, std::string_view unit) {
  return in_units(value, std::array{"", "k", "M", "G", "T", "P"}).append(unit);
}

}  // namespace wavebench
