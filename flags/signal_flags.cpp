#include "flags/signal_flags.h"

#include <iostream>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

Fill parse_fill(const std::string& text) {
  if (text != "linear" && text != "zero")
    throw InputError("unknown --fill " + quote(text) + ": use linear or zero");
  return text == "linear" ? Fill::linear : Fill::zero;
}

char parse_delimiter(const std::string& text) {
  constexpr std::pair<std::string_view, char> names[] = {
      {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}};
  for (const auto& [name, delimiter] : names) {
    if (text == name) return delimiter;
  }
  if (text.size() == 1) return text[0];
  throw InputError("unknown --delimiter " + quote(text) +
                   ": use comma, semicolon, tab, space or one character");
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
  line.option("--channel", "NUMBER", options.channel,
              "The channel of WAV or FLAC, or the row of NPY, counting from 1");
  line.option_with(
      "--fill", "linear|zero", [&options](Text text) { options.fill = parse_fill(text); },
      "Fills missing samples, which are otherwise refused");
  line.option_with(
      "--delimiter", "NAME", [&options](Text text) { options.delimiter = parse_delimiter(text); },
      "comma, semicolon, tab or space, if the file is ambiguous");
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

}  // namespace wavebench
