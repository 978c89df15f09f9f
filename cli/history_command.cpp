#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/commands.h"
#include "cli/outputs.h"
#include "compare/history_output.h"
#include "core/error.h"
#include "core/text.h"

namespace wavebench {

int history_command(CommandLine& line) {
  std::vector<std::string> files;
  std::string filter;
  bool by_date = false;
  HistoryOptions options;
  line.option("FILE", "FILE", files, "Result files, oldest first, with one sample of each case or many")
      .required();
  line.flag("--by-date", by_date, "Orders the files by the dates in them");
  add_threshold_flag(line, options.threshold, "The least slowdown that counts, in every case");
  add_max_ratio_flag(line, options.max_ratio, "A slowdown beyond this factor needs no measure of the noise");
  line.option("--filter", "REGEX", filter, "Follows only the cases that match");
  line.flag("--fail-on-step", options.fail_on_step,
            "Exits with 1 if any lasting slowdown remains, however old");
  Outputs<History> outputs(
      line, {.table = history_table, .json = history_json, .markdown = history_markdown, .csv = history_csv});
  line.footer(
      "Exit status: 1 the newest file is slower than the stable stretch before it; 2 bad input; otherwise "
      "0.\nFor a page with plots, use 'wavebench report'.\n\n"
      "Examples:\n"
      "  wavebench history --by-date history/*.json\n"
      "  wavebench history 1.json 2.json 3.json 4.json --out history.json --out history.md");
  line.parse();
  outputs.check(files);
  for (const std::string& file : files) {
    if (std::error_code unknown; std::filesystem::is_directory(file, unknown))
      throw InputError(quote(file) + " is a directory: give its files, as in " +
                       quote((std::filesystem::path(file) / "*.json").string()));
  }
  if (std::ranges::count(files, "-") > 1) throw InputError("only one file can be standard input");

  const Timeline timeline = read_timeline(files, CaseFilter(filter), by_date);
  if (!filter.empty() && timeline.cases.empty() && timeline.files.back().rest.failed.empty())
    throw InputError("no timed case in any file matches the filter " + quote(filter));
  const History history = analyse_history(timeline, options);
  outputs.write(history);
  if (!outputs.shows_table() && (history.fails() || !history_warnings(history).empty()))
    std::cerr << "wavebench: " << escape_controls(headline(history)) << '\n';
  return history.fails() ? exit_failed : exit_ok;
}

}  // namespace wavebench
