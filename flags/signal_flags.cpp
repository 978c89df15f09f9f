#include "flags/signal_flags.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "io/missing_samples.h"
#include "io/npy.h"

namespace wavebench {
namespace {

Fill parse_fill(const std::string& text) {
  if (text != "linear" && text != "zero")
    throw InputError("unknown --fill " + quote(text) + ": use linear or zero");
  return text == "linear" ? Fill::linear : Fill::zero;
}

char parse_delimiter(const std::string& text) {
  constexpr std::pair<std::string_view, char> names[] = {
      {"comma", ','}, {"semicolon", ';'},         {"tab", '\t'},
      {"\\t", '\t'},  {"space", blank_delimiter}, {"none", no_delimiter}};
  for (const auto& [name, delimiter] : names) {
    if (text == name) return delimiter;
  }
  if (text.size() == 1) return text[0];
  throw InputError("unknown --delimiter " + quote(text) +
                   ": use comma, semicolon, tab, space, none or one character");
}

/// "-99,9" is one number, and "-99,-999" two.
void add_missing(const std::string& text, std::vector<std::string>& missing) {
  if (!missing_numbers({.missing = {text}}).empty()) return missing.push_back(text);
  for (const std::string_view value : split(text, ',')) missing.emplace_back(value);
}

char parse_decimal(const std::string& text) {
  if (text == "point" || text == ".") return '.';
  if (text == "comma" || text == ",") return ',';
  throw InputError("unknown --decimal " + quote(text) + ": use point or comma");
}

}  // namespace

void add_signal_flags(CommandLine& line, SignalOptions& options) {
  using Text = const std::string&;
  line.group("Signal");
  line.option("--column", "NAME|NUMBER", options.column, "The column of values, by name or counting from 1");
  const auto set_channel = [&options](Text text) {
    options.all_channels = text == "all";
    options.channel.reset();
    if (!options.all_channels) detail::read_value("--channel", text, options.channel);
  };
  line.option_with("--channel", "NUMBER|all", set_channel,
                   "The channel of WAV or FLAC, or the row of NPY, counting from 1");
  line.option_with(
      "--fill", "linear|zero", [&options](Text text) { options.fill = parse_fill(text); },
      "Fills missing samples, which are otherwise refused");
  line.option_with(
          "--missing", "VALUE", [&options](Text text) { add_missing(text, options.missing); },
          "A number or word that marks a missing sample, such as -999; may be repeated")
      .is_repeatable = true;
  line.option("--time-column", "NAME|NUMBER,...", options.time_column,
              "The time, or its parts from the year down, if another or none is found");
  line.flag("--keep-order", options.keep_order,
            "Leaves the rows as they are, and not in the order of their times");
  line.option_with(
      "--delimiter", "NAME", [&options](Text text) { options.delimiter = parse_delimiter(text); },
      "comma, semicolon, tab, space, none or one character, if the file is ambiguous");
  line.option_with(
      "--decimal", "point|comma", [&options](Text text) { options.decimal = parse_decimal(text); },
      "The decimal mark, if the file is ambiguous");
  line.option("--encoding", "NAME", options.encoding, "Of a text file, such as windows-1251 or shift_jis")
      .shows_default("detected");
  line.group("Options");
}

SignalFile load_signal_file(const std::string& path, const SignalOptions& options) {
  SignalFile signal = read_signal(path, options);
  for (const std::string& note : signal.notes) std::cerr << "note: " << note << '\n';
  return signal;
}

InputFlags::InputFlags(CommandLine& line) {
  const auto set_path = [this](const std::string& text) {
    if (text.empty()) throw InputError("--input needs a value");
    path_ = text;
  };
  line.group("Signal");
  line.option_with("--input", "FILE", set_path,
                   "In place of noise: CSV, text, NPY, WAV or FLAC; - is standard input");
  add_signal_flags(line, options_);
}

const SignalFile* InputFlags::signal() const {
  if (path_.empty()) {
    if (options_ != SignalOptions{})
      throw InputError(
          "--column, --channel, --fill and the other flags of a signal apply to a file: give --input");
    return nullptr;
  }
  if (!signal_) signal_ = load_signal_file(path_, options_);
  if (signal_->is_complex)
    throw InputError(quote(path_) + " is complex, but benchmarks take a real signal: save its real part");
  if (std::ranges::all_of(signal_->samples, [](double sample) { return sample == 0; })) {
    throw InputError("every sample of " + quote(path_) +
                     " is zero, so a wrong result could not be told from a right one: give another --input");
  }
  return &*signal_;
}

std::vector<std::string> InputFlags::arguments() const {
  const SignalFile* input = signal();
  if (input == nullptr) return {};
  if (!copy_) {
    copy_.emplace(scratch_path(temporary_folder()) + ".npy");
    OutputFile file(copy_->path());
    NpyWriter<double> writer(file, input->channels, std::ssize(input->samples) / input->channels, false);
    writer.write(0, 0, input->samples);
    writer.commit();
  }
  if (input->channels > 1) return {"--input=" + copy_->path(), "--channel=all"};
  return {"--input=" + copy_->path()};
}

}  // namespace wavebench
