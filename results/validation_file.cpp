#include "results/validation_file.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"

namespace wavebench::page {
namespace {

using Json = nlohmann::json;

constexpr const char* version_key = "wavebench_validation";

const Json::array_t& list(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::array_t&>();
}

std::vector<UntimedCase> read_notes(const Json& object, const char* key) {
  std::vector<UntimedCase> notes;
  for (const Json& note : list(object, key)) {
    notes.push_back({note.at("name").get<std::string>(), note.at("reason").get<std::string>()});
  }
  return notes;
}

ValidatedEngine read_engine(const Json& engine) {
  const Json& ratio = engine.at("error_ratio");
  ValidatedEngine read{.name = engine.at("name").get<std::string>(),
                       .on_host = engine.at("on_host").get<bool>(),
                       .passed = engine.at("passed").get_ref<const Json::number_unsigned_t&>(),
                       .error_ratio = ratio.is_null() ? std::nullopt : std::optional(ratio.get<double>()),
                       .failed = read_notes(engine, "failed"),
                       .skipped = read_notes(engine, "skipped"),
                       .verdict = engine.value("verdict", "")};
  if (engine.contains("delegated")) {
    read.delegated = list(engine, "delegated").size();
  } else if (read.failed.empty() && read.passed > 0 && read.skipped.size() > read.passed) {
    read.verdict = "incomplete";  // The file is older than that verdict.
  }
  return read;
}

}  // namespace

std::optional<Validation> parse_validation_file(std::string_view text, std::string_view source) {
  if (text.find(version_key) == text.npos) return std::nullopt;
  // The reader of result files says best what is wrong with text that is not JSON.
  const Json file = Json::parse(text, nullptr, false);
  if (!file.is_object() || !file.contains(version_key)) return std::nullopt;

  const std::string refusal = "cannot read the validation file " + quote(source) + ": ";
  try {
    if (file.at(version_key).get<double>() > 1) throw InputError(refusal + "it needs a newer wavebench");
    Validation validation{.has_failed = file.at("verdict").get<std::string>() == "failed",
                          .findings = read_notes(file, "findings")};
    for (const Json& engine : list(file, "engines")) validation.engines.push_back(read_engine(engine));
    if (file.contains("against") && !validation.engines.empty()) {
      validation.engines.front().tolerance = file.at("against").value("tolerance", 1.0);
      validation.engines.front().warning = file.at("against").value("warning", "");
    }
    if (file.contains("mpi")) {
      Json library = file.at("mpi");
      library.update({{"name", mpi_entry}, {"on_host", false}, {"error_ratio", nullptr}});
      validation.engines.push_back(read_engine(library));
    }
    return validation;
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(refusal + std::string(cause.substr(cause.find(' ') + 1)));  // Past the library's code.
  }
}

}  // namespace wavebench::page
