// Parses a file of results once, and hands it to the reader of the format that its structure shows.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_set>

#include "results/benchmark_json_text.h"
#include "results/format_reader.h"
#include "results/result_json.h"
#include "results/unsupported_format.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

using ReadJson = nlohmann::json;

// Three million entries. A bound keeps an endless pipe from taking all memory.
constexpr std::size_t max_file_bytes = std::size_t{1} << 31;

constexpr std::array result_formats{&google_benchmark_format, &nvbench_format, &pytest_benchmark_format,
                                    &hyperfine_format};

// Takes the items of a file's long list as the parser comes to them. The first one chooses the format.
class ListReader {
 public:
  static bool reads(const std::string& list) {
    return std::ranges::any_of(result_formats, [&list](const auto* format) { return list == format->list; });
  }

  bool knows_format() const { return format_ != nullptr; }

  void take(const std::string& list, const ReadJson& item) {
    if (!knows_format() && !strangers_.contains(list)) {
      choose([&](const ResultFormat& format) {
        return list == format.list && item.is_object() && format.owns_item(JsonFields(item, list));
      });
      if (!knows_format()) strangers_.emplace(list, item);
    }
    if (knows_format() && list == format_->list) read(item);
  }

  /// Nothing if the file is in none of the formats.
  std::optional<ResultFile> finish(const JsonFields& file) {
    if (!knows_format()) {
      choose([&](const ResultFormat& format) {
        return format.owns_file(file, !strangers_.contains(format.list));
      });
      if (!knows_format()) return std::nullopt;
    }
    if (const auto first = strangers_.find(format_->list); first != strangers_.end()) {
      read(first->second);
      if (!fault_) fault_ = InputError(format_->list + std::string("[0] has no time"));
    }
    ResultFile results = reader_->finish(file);
    file.array(format_->list);
    if (fault_) throw InputError(*fault_);
    return results;
  }

  /// Why it is in none of them, for a file that is not known as any other tool's either.
  std::string misfit(const JsonFields& file) const {
    const std::string list = file.has("results") && !file.has("benchmarks") ? "results" : "benchmarks";
    try {
      file.array(list);
      if (!strangers_.contains(list)) return quote(list) + " is empty, and the other fields are not known";
      const JsonFields first(strangers_.at(list), list + "[0]");
      return list + "[0] has no time in a known field";
    } catch (const InputError& error) {
      return error.what();
    }
  }

 private:
  void choose(const auto& fits) {
    const auto found =
        std::ranges::find_if(result_formats, [&](const auto* format) { return fits(*format); });
    if (found == result_formats.end()) return;
    format_ = *found;
    reader_ = format_->make_reader();
  }

  // A fault waits for finish(), since a newer schema or a cut further on is the better thing to report.
  void read(const ReadJson& item) {
    if (fault_) return;
    try {
      reader_->take(JsonFields(item, format_->list + ("[" + std::to_string(taken_++) + "]")));
    } catch (const InputError& error) {
      fault_ = error;
    }
  }

  const ResultFormat* format_ = nullptr;
  std::unique_ptr<FormatReader> reader_;
  std::map<std::string, ReadJson> strangers_;  // The first item of each list that no format owns.
  std::size_t taken_ = 0;
  std::optional<InputError> fault_;
};

std::string syntax_fault(std::string_view text, std::size_t byte) {
  const std::string_view before = text.substr(0, std::max<std::size_t>(byte, 1) - 1);
  const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return "its JSON is invalid at line " + std::to_string(std::ranges::count(before, '\n') + 1) + ", column " +
         std::to_string(column);
}

// The file without the items that go to `lists`.
ReadJson parse_json(const std::string& text, std::string_view head, ListReader& lists) {
  using Event = ReadJson::parse_event_t;
  std::string list;
  std::unordered_set<std::string> keys;
  const auto visit = [&](int depth, Event event, const ReadJson& json) {
    if (depth == 0 && event == Event::array_start)
      throw InputError(unsupported_format_text(head, "the top level is not an object"));
    if (depth == 1 && event == Event::key) {
      const auto key = json.get<std::string>();
      if (!keys.insert(key).second) throw InputError(quote(key) + " comes twice in the top level");
      list = ListReader::reads(key) ? key : "";
    }
    const bool ends_item = event == Event::object_end || event == Event::array_end || event == Event::value;
    if (depth != 2 || list.empty() || !ends_item) return true;
    lists.take(list, json);
    return false;
  };
  try {
    return ReadJson::parse(text, visit);
  } catch (const ReadJson::parse_error& error) {
    if (error.byte > text.size()) throw InputError("its JSON is cut short");
    const std::string fault = syntax_fault(text, error.byte);
    throw InputError(lists.knows_format() || keys.contains("context") ? fault
                                                                      : unsupported_format_text(head, fault));
  } catch (const ReadJson::out_of_range&) {
    throw InputError("it holds a number that is too large");
  }
}

ResultFile parse(std::string text) {
  if (trim(text).empty()) throw InputError("it is empty");
  const std::string head = text.substr(0, telling_bytes);
  make_strict_json(text);
  ListReader lists;
  const ReadJson json = parse_json(text, head, lists);
  if (!json.is_object()) throw InputError(unsupported_format_text(head, "the top level is not an object"));
  const JsonFields file(json, JsonFields::top_level);
  if (std::optional<ResultFile> results = lists.finish(file)) return std::move(*results);
  throw InputError(unsupported_format_text(head, lists.misfit(file)));
}

}  // namespace

ResultFile parse_result_file(std::string_view text, std::string_view source) {
  try {
    // Google Benchmark copies a host name or an error message in whatever encoding it has.
    return parse(as_utf8(text));
  } catch (const InputError& error) {
    throw InputError("cannot read results from " + quote(source) + ": " + error.what());
  }
}

std::string read_result_text(const std::filesystem::path& path) {
  InputFile file(path.string());
  if (file.peek(4) == "PK\x03\x04") file.refuse("is a zip archive: unpack the result file from it");
  try {
    return read_text(file, max_file_bytes);
  } catch (const InputError& error) {
    // The decoder's advice is for signals, which have other formats and an --encoding.
    if (std::string_view(error.what()).find("is not supported") == std::string_view::npos) throw;
    file.refuse("has an " + unsupported_format_text("", "it is binary, or UTF-16 without a byte order mark"));
  }
}

ResultFile read_result_file(const std::filesystem::path& path) {
  return parse_result_file(read_result_text(path), path.string());
}

}  // namespace wavebench
