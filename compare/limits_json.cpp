// Reads and writes limits files.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "compare/limits.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/json_fields.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

using LimitsJson = nlohmann::json;

constexpr const char* limits_version_key = "wavebench_limits_schema";
// A million limits. A bound keeps an endless pipe from taking all memory.
constexpr std::size_t most_limits_bytes = std::size_t{1} << 28;
// A limits file is three levels deep.
constexpr int most_limits_depth = 16;
constexpr double no_bound = std::numeric_limits<double>::infinity();

std::string json_text(const LimitsJson& json) {
  return json.dump(-1, ' ', true, LimitsJson::error_handler_t::replace);
}

// An object that may have only the given keys.
class ClosedObject : public JsonFields {
 public:
  ClosedObject(const LimitsJson& json, const std::string& place, std::initializer_list<const char*> keys)
      : JsonFields(json, place) {
    for (const auto& field : items()) {
      if (std::ranges::find(keys, field.first) == keys.end())
        reject(field.first, "is not a known key: use " + join({keys.begin(), keys.end()}, ", "));
    }
  }

  // `if_null` is what null stands for, where it is allowed.
  std::optional<double> number(const char* key, std::optional<double> if_null = {}) const {
    if (!has(key)) return std::nullopt;
    if (if_null && !has_value(key)) return if_null;
    if (!has_number(key)) reject(key, "is not a number: a unit goes in 'unit'");
    return items().at(key).get<double>();
  }

  // A bare 0.5 could mean a half or half a percent, so the sign % is required. `sign` may come first.
  std::optional<double> tolerance(const char* key, std::string_view sign) const {
    if (!has(key)) return std::nullopt;
    if (!has_value(key)) return no_bound;
    const std::string whole = has_text(key) ? text(key) : "";
    std::string_view digits = trim(whole);
    if (digits.starts_with(sign)) digits.remove_prefix(sign.size());
    const std::string example = "\"" + std::string(sign) + "10%\"";
    if (digits.starts_with('+') || digits.starts_with('-'))
      reject(key, "has the wrong sign: write it as " + example + " or \"10%\"");
    const double percent =
        digits.ends_with('%') ? parse_number(trim(digits.substr(0, digits.size() - 1))).value_or(-1) : -1;
    if (!(percent >= 0)) reject(key, "is not a percentage in quotes, such as " + example + ", or null");
    if (percent > 1e6) reject(key, "is above 1000000%: null lifts a bound");
    return percent / 100;
  }
};

void read_cases(const ClosedObject& fields, Limit& limit) {
  if (fields.has("name")) {
    limit.name = fields.name("name");
    return;
  }
  const std::string pattern = fields.text("pattern");
  try {
    limit.pattern.emplace(pattern);
  } catch (const InputError& error) {
    fields.reject("pattern", std::string("is bad: ") + error.what());
  }
}

void read_unit(const ClosedObject& fields, Limit& limit) {
  const auto is_given = [](const std::optional<double>& value) { return value && std::isfinite(*value); };
  const bool has_amount = limit.reference || is_given(limit.min) || is_given(limit.max);
  if (!fields.has("unit")) {
    if (has_amount && is_time_metric(limit.metric))
      fields.reject("unit", "is missing: a time needs " + unit_choices(limit.metric) + " in the same limit");
    return;
  }
  const std::optional<LimitUnit> unit = find_unit(limit.metric, fields.text("unit"));
  if (!unit) {
    fields.reject("unit", "is " + quote(fields.text("unit")) + ", but the metric " + quote(limit.metric) +
                              " takes " + unit_choices(limit.metric));
  }
  limit.unit = *unit;
  for (const auto& [key, value] :
       {std::pair{"reference", limit.reference}, {"min", limit.min}, {"max", limit.max}}) {
    if (!is_given(value)) continue;
    if (!std::isfinite(*value * unit->scale)) fields.reject(key, "is too large");
    if (*value < 0 && is_time_metric(limit.metric)) fields.reject(key, "is a negative time");
  }
}

Limit read_limit(const LimitsJson& json, std::size_t index) {
  const ClosedObject fields(json, limit_place(index),
                            {"name", "pattern", "metric", "reference", "unit", "tolerance", "lower", "upper",
                             "min", "max", "comment"});
  Limit limit{.metric = fields.has("metric") ? fields.name("metric") : time_metric,
              .reference = fields.number("reference"),
              .lower = fields.tolerance("lower", "-"),
              .upper = fields.tolerance("upper", "+"),
              .min = fields.number("min", -no_bound),
              .max = fields.number("max", no_bound)};
  if (fields.has("name") == fields.has("pattern"))
    throw InputError(limit_place(index) +
                     " needs either 'name', for one case, or 'pattern', a regular expression");
  read_cases(fields, limit);
  if (const auto both = fields.tolerance("tolerance", "\u00b1")) {
    limit.lower = limit.lower.value_or(*both);
    limit.upper = limit.upper.value_or(*both);
  }
  if (!limit.reference && !limit.lower && !limit.upper && !limit.min && !limit.max)
    throw InputError(limit_place(index) +
                     " sets no limit: give 'reference' and a tolerance, or 'min' or 'max'");
  if (limit.min.value_or(-no_bound) > limit.max.value_or(no_bound)) fields.reject("min", "is above 'max'");
  read_unit(fields, limit);
  if (fields.has("comment")) limit.comment = json_text(json.at("comment"));
  return limit;
}

// The file without the items of `limits`, which go to `take` one at a time: when the parser has a callback,
// its time grows with the square of the items that it keeps.
template <class Take>
LimitsJson parse_all_but_limits(const std::string& text, const Take& take) {
  using Event = LimitsJson::parse_event_t;
  std::string section;
  std::size_t index = 0;
  std::vector<std::set<std::string>> keys(most_limits_depth + 2);
  const auto visit = [&](int depth, Event event, const LimitsJson& json) {
    if (depth > most_limits_depth) throw InputError("it is nested too deeply");
    const auto level = static_cast<std::size_t>(depth);
    if (event == Event::object_start) keys[level + 1].clear();
    if (event == Event::key) {
      const auto key = json.get<std::string>();
      if (depth == 1) section = key;
      if (!keys[level].insert(key).second) {
        throw InputError(quote(key) + " comes twice in " +
                         (depth == 1            ? "the top level"
                          : section == "limits" ? limit_place(index)
                                                : quote(section)));
      }
    }
    if (depth != 2 || event == Event::key || event == Event::object_start || event == Event::array_start)
      return true;
    if (section == "limits") take(json, index++);
    return section == "context" || section == "findings" || section == "comment";
  };
  try {
    return LimitsJson::parse(text, visit, true, true);
  } catch (const LimitsJson::exception& error) {
    constexpr std::size_t most_shown = 200;
    const std::string_view what = error.what();
    throw InputError("its JSON is invalid: " + escape_controls(what.substr(what.find("] ") + 2, most_shown)));
  }
}

void check_limits_version(const LimitsJson& json) {
  if (!json.is_object()) throw InputError("the top level is not an object");
  if (json.contains("benchmarks") || json.contains("results"))
    throw InputError(
        "it is a result file. Are the files swapped? If not, 'wavebench check RESULT.json --write-limits "
        "FILE' makes limits of one");
  const LimitsJson version = json.value(limits_version_key, LimitsJson());
  if (version.is_number() && version > limits_schema) {
    throw InputError("its " + std::string(limits_version_key) + " is " + version.dump() +
                     " and this wavebench reads up to " + std::to_string(limits_schema) +
                     ": use a newer wavebench");
  }
  if (version != limits_schema)
    throw InputError("the top level needs \"" + std::string(limits_version_key) +
                     "\": " + std::to_string(limits_schema));
}

void read_good_run(const ClosedObject& top, LimitsFile& file) {
  if (top.has("context")) {
    const JsonFields context = top.object("context");
    for (const auto& [key, value] : context.items()) {
      if (value.is_structured() || value.is_null())
        context.reject(key, "is not a string, a number, true or false");
      file.context[key] = value.is_string()           ? ContextValue(value.get<std::string>())
                          : value.is_boolean()        ? ContextValue(value.get<bool>())
                          : value.is_number_integer() ? ContextValue(value.get<std::int64_t>())
                                                      : ContextValue(value.get<double>());
    }
  }
  if (!top.has("findings")) return;
  for (const LimitsJson& item : top.array("findings")) {
    const ClosedObject fields(item, "findings[" + std::to_string(file.findings.size()) + "]",
                              {"name", "detail"});
    file.findings.push_back({fields.text("name"), fields.text_or("detail", "")});
  }
}

LimitsFile parse_limits_text(const std::string& text) {
  if (trim(text).empty()) throw InputError("it is empty");
  LimitsFile file;
  // A fault waits, since a newer version is the better thing to report.
  std::string fault;
  const LimitsJson json = parse_all_but_limits(text, [&](const LimitsJson& item, std::size_t index) {
    try {
      if (fault.empty()) file.limits.push_back(read_limit(item, index));
    } catch (const InputError& error) {
      fault = error.what();
    }
  });
  check_limits_version(json);
  const ClosedObject top(json, JsonFields::top_level,
                         {limits_version_key, "limits", "context", "findings", "comment", "$schema"});
  top.array("limits");
  if (!fault.empty()) throw InputError(fault);
  if (file.limits.empty()) top.reject("limits", "is empty");
  read_good_run(top, file);
  const bool may_have_comments = text.find("//") != text.npos || text.find("/*") != text.npos;
  file.has_loose_comments = may_have_comments && !LimitsJson::accept(text);
  for (const char* key : {"$schema", "comment"}) {
    if (top.has(key)) file.remarks[key] = json_text(json.at(key));
  }
  return file;
}

std::string limit_line(const Limit& limit) {
  std::string line = limit.pattern ? "{\"pattern\": " + json_text(limit.pattern->text())
                                   : "{\"name\": " + json_text(limit.name);
  const auto add = [&line](const std::string& key, const std::string& text) {
    line += ", \"" + key + "\": " + text;
  };
  const auto add_amount = [&add](const char* key, const std::optional<double>& value) {
    if (value) add(key, std::isfinite(*value) ? format_number(*value) : "null");
  };
  const auto add_tolerance = [&add](const char* key, const char* pattern,
                                    const std::optional<double>& value) {
    if (value) add(key, std::isfinite(*value) ? json_text(printed(pattern, *value * 100)) : "null");
  };
  add("metric", json_text(limit.metric));
  add_amount("reference", limit.reference);
  add_amount("min", limit.min);
  add_amount("max", limit.max);
  if (!limit.unit.name.empty()) add("unit", json_text(limit.unit.name));
  add_tolerance("lower", "-%.12g%%", limit.lower);
  add_tolerance("upper", "+%.12g%%", limit.upper);
  if (!limit.comment.empty()) add("comment", limit.comment);
  return line + "}";
}

std::string indented_lines(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : "\n    " + join(lines, ",\n    ") + "\n  ";
}

}  // namespace

LimitsFile parse_limits(std::string_view text, std::string_view source) {
  try {
    return parse_limits_text(as_utf8(text));
  } catch (const InputError& error) {
    throw InputError("cannot read limits from " + quote(source) + ": " + error.what());
  }
}

LimitsFile read_limits(const std::string& path) {
  InputFile file(path);
  return parse_limits(read_text(file, most_limits_bytes), path);
}

std::string to_json(const LimitsFile& file) {
  const auto field_line = [](const Context::value_type& field) {
    return json_text(field.first) + ": " +
           std::visit([](const auto& value) { return json_text(value); }, field.second);
  };
  const auto finding_line = [](const PlatformFinding& item) {
    return "{\"name\": " + json_text(item.name) + ", \"detail\": " + json_text(item.detail) + "}";
  };
  std::string remarks;
  for (const auto& [key, text] : file.remarks)
    remarks.append(",\n  ").append(json_text(key)).append(": ").append(text);
  return "{\n  " + json_text(limits_version_key) + ": " + std::to_string(limits_schema) + remarks +
         ",\n  \"context\": {" + indented_lines(texts_of(file.context, field_line)) +
         "},\n  \"findings\": [" + indented_lines(texts_of(file.findings, finding_line)) +
         "],\n  \"limits\": [" + indented_lines(texts_of(file.limits, limit_line)) + "]\n}\n";
}

}  // namespace wavebench
