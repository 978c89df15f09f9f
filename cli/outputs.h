// --out and --format, for the commands that give a verdict in several formats.
#pragma once

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "compare/comparison.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "flags/command_line.h"
#include "system/output_file.h"
#include "system/partial_file.h"
#include "system/text_decoder.h"

namespace wavebench {

template <class Result>
class Outputs {
 public:
  using Writer = std::string (*)(const Result&);

  /// A format whose writer is left out is not offered.
  struct Writers {
    Writer table = nullptr;
    Writer json = nullptr;
    Writer markdown = nullptr;
    Writer junit = nullptr;
    Writer csv = nullptr;
  };

  /// Declares the two flags.
  Outputs(CommandLine& line, const Writers& writers)
      : formats_{{"json", ".json", writers.json},
                 {"markdown", ".md", writers.markdown},
                 {"junit", ".xml", writers.junit},
                 {"csv", ".csv", writers.csv},
                 {"table", ".txt", writers.table}},
        display_(writers.table) {
    std::erase_if(formats_, [](const Format& format) { return format.write == nullptr; });
    line.option("--out", "FILE", files_, "Writes " + choices(&Format::extension) + " as well; repeatable");
    const auto set_display = [this](const std::string& name) {
      const auto format = std::ranges::find(formats_, name == "md" ? "markdown" : name, &Format::name);
      if (format == formats_.end())
        throw InputError("--format takes " + choices(&Format::name) + ", not " + quote(name));
      display_ = format->write;
    };
    line.option_with("--format", "NAME", set_display, "Of standard output: " + choices(&Format::name))
        .shows_default("table");
  }
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  /// Throws InputError for a file of no known format, or that is one of `inputs`, or cannot be written.
  void check(const std::vector<std::string>& inputs) const {
    for (const std::string& file : files_) {
      writer_of(file);
      check_not_an_input("--out", file, inputs);
      check_writable(file);
    }
  }

  /// Standard output comes first, so that the verdicts are not lost if the disk has filled meanwhile.
  void write(const Result& result) const {
    std::cout << display_(result) << std::flush;
    for (const std::string& file : files_) write_file(file, writer_of(file)(result));
  }

  /// As write(), and returns the exit status for the result's outcome. `subject` says what was judged.
  int publish(const Result& result, const std::string& subject) const {
    write(result);
    const GateOutcome verdict = outcome(result);
    if (verdict == GateOutcome::passed) return exit_ok;
    if (verdict == GateOutcome::undecided || !shows_table())
      std::cerr << "wavebench: " << subject << ": " << headline(result) << '\n';
    return verdict == GateOutcome::failed ? exit_failed : exit_bad_input;
  }

  /// As write(), but beside the files. Returns a clause for each, starting with "; ", that says where.
  std::string write_partial(const Result& result) const {
    std::cout << display_(result) << std::flush;
    std::string clauses;
    for (const std::string& file : files_) clauses += "; " + save_partial(file, writer_of(file)(result));
    return clauses;
  }

  /// If not, standard output is for a program, and a person needs the headline on standard error.
  bool shows_table() const { return display_ == formats_.back().write; }

 private:
  struct Format {
    std::string name;
    std::string extension;
    Writer write = nullptr;
  };

  std::string choices(std::string Format::*field) const {
    const std::vector<std::string> texts = texts_of(formats_, field);
    return join({texts.begin(), texts.end() - 1}, ", ") + " or " + texts.back();
  }

  Writer writer_of(const std::string& file) const {
    const std::string extension = fold_case(std::filesystem::path(file).extension().string());
    const auto format = std::ranges::find(formats_, extension, &Format::extension);
    if (format != formats_.end()) return format->write;
    throw InputError("--out takes a name that ends in " + choices(&Format::extension) + ", not " +
                     quote(file) + ": --format chooses what goes to standard output");
  }

  std::vector<Format> formats_;
  Writer display_;
  std::vector<std::string> files_;
};

}  // namespace wavebench
