#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/commands.h"
#include "compare/file_origin.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "report/report.h"
#include "report/writers.h"
#include "results/result_csv.h"
#include "results/result_json.h"
#include "system/output_file.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

struct ReportFlags {
  std::vector<std::string> files;
  std::string out;
  std::string format;
  std::string title;
  CompareOptions comparison;
  bool merge = false;
  bool by_date = false;
};

void declare_options(CommandLine& line, ReportFlags& options) {
  line.option("FILE.json", "FILE", options.files,
              "Result files, or other tools' JSON, oldest first; and files from 'validate --out'")
      .required();
  line.option(
          "--out", "FILE", options.out,
          "The report to write: FILE.html, FILE.md, FILE.csv (a row for each case), or - for standard output")
      .required();
  line.option("--format", "NAME", options.format, "html, md or csv").shows_default("by the name of --out");
  line.option("--title", "TEXT", options.title, "The report's heading");
  line.flag("--merge", options.merge, "Takes the files as parts of one run, and does not compare them");
  line.flag("--by-date", options.by_date, "Orders the files by the dates in them");
  add_threshold_flag(line, options.comparison.threshold, "The least change that counts in the comparison");
  line.footer(
      "The report is about the last file. It compares that with the one before, and shows the trend over "
      "all.\n"
      "Examples:\n"
      "  wavebench report results.json --out report.html\n"
      "  wavebench report base.json new.json --out report.md\n"
      "  wavebench report --by-date history/*.json --out trend.html\n"
      "  wavebench report --merge results.json crossover.json validation.json --out report.html");
}

enum class ReportFormat { html, markdown, csv };

ReportFormat report_format(const ReportFlags& options) {
  std::string format = options.format;
  if (format.empty())
    format = options.out == "-" ? "md" : fs::path(options.out).extension().string().erase(0, 1);
  format = lower_case(format);
  if (format == "html" || format == "htm") return ReportFormat::html;
  if (format == "md" || format == "markdown") return ReportFormat::markdown;
  if (format == "csv") return ReportFormat::csv;
  if (!options.format.empty())
    throw InputError("unknown format " + quote(options.format) + ": use html, md or csv");
  throw InputError("cannot tell the format of " + quote(options.out) +
                   ": end it in .csv, .html or .md, or give --format");
}

page::ReportInput read_input(const ReportFlags& options) {
  page::ReportInput input{
      .merge = options.merge, .comparison = options.comparison, .by_date = options.by_date};
  for (const std::string& path : options.files) {
    const std::string text = read_result_text(path);
    if (auto validation = page::parse_validation_file(text, path)) {
      input.validations.push_back(std::move(*validation));
      continue;
    }
    input.sources.push_back({path, parse_result_file(text, path)});
    if (options.by_date) required_date(input.sources.back().results.context, path);
  }
  const std::vector<std::string> names = short_file_names(texts_of(input.sources, &page::Source::name));
  for (std::size_t i = 0; i < names.size(); ++i) input.sources[i].name = names[i];
  const auto date = [](const page::Source& source) { return date_of(source.results.context); };
  if (options.by_date) std::ranges::stable_sort(input.sources, {}, date);
  return input;
}

std::string csv_report(const page::ReportInput& input) {
  if (!input.validations.empty())
    throw InputError("a CSV file has rows only for result files: leave out the validation files");
  std::vector<CsvSource> sources;
  sources.reserve(input.sources.size());
  for (const page::Source& source : input.sources)
    sources.push_back({source.name, commit_of(source.results.context), &source.results});
  return results_csv(sources);
}

std::string page_report(const page::ReportInput& input, const std::string& title, bool html) {
  page::Document document = page::make_report(input);
  for (const page::Source& source : input.sources) {
    if (!source.results.is_partial()) continue;
    document.warnings.push_back({source.name + " is partial",
                                 "Its run stopped early, so cases or launches are missing.",
                                 page::Tone::warning});
  }
  if (!title.empty()) document.title = title;
  return html ? page::to_html(document) : page::to_markdown(document);
}

}  // namespace

int report_command(CommandLine& line) {
  ReportFlags options;
  declare_options(line, options);
  line.parse();
  check_not_an_input("--out", options.out, options.files);
  const ReportFormat format = report_format(options);

  const page::ReportInput input = read_input(options);
  write_file(options.out, format == ReportFormat::csv
                              ? csv_report(input)
                              : page_report(input, options.title, format == ReportFormat::html));
  if (options.out != "-") std::cerr << "wrote " << escape_controls(options.out) << '\n';
  return exit_ok;
}

}  // namespace wavebench
