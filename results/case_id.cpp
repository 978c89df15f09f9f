#include "results/case_id.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/settings.h"
#include "core/text.h"

namespace wavebench {
namespace {

// Two colons belong to a C++ name, as in BM_Sort<std::string>.
bool is_setting(std::string_view part) { return part.find(':') != part.npos && part.find("::") == part.npos; }

bool has_precision(std::string_view kind) {
  return kind == "conv" || kind == "plan" || kind == "masks" || kind == "limit";
}

bool has_key(const CaseId::Keys& keys, const CaseId::Setting& setting) {
  return std::ranges::find(keys, setting.key) != keys.end();
}

/// A pinned output is a way to run a GPU engine. Any other output is part of the job.
bool is_pinned_output(const CaseId::Setting& setting) {
  return setting == CaseId::Setting{"output", "pinned"};
}

bool is_tuning(const CaseId::Setting& setting) {
  return std::ranges::count(reserved_setting_names, setting.key) == 0 || is_pinned_output(setting);
}

}  // namespace

CaseId CaseId::parse(std::string_view name) {
  CaseId id;
  std::vector<std::string_view> words = split(name, '/');
  for (; words.size() > 1 && is_setting(words.back()); words.pop_back()) {
    const std::string last(words.back());
    id.settings.push_back({last.substr(0, last.find(':')), last.substr(last.find(':') + 1)});
  }
  std::ranges::reverse(id.settings);
  if (words.size() > 2 && has_precision(words[0])) {
    id.precision = words.back();
    words.pop_back();
  }
  words.resize(std::max<std::size_t>(words.size(), 2));
  id.kind = words[0];
  id.subject = words[1];
  id.workload = join({words.begin() + 2, words.end()}, "/");
  return id;
}

std::string CaseId::name() const {
  std::vector<std::string> parts{kind, subject, workload, precision};
  std::erase(parts, "");
  for (const auto& [key, value] : settings) parts.emplace_back(key + ":").append(value);
  return join(parts, "/");
}

bool CaseId::is_limit() const {
  return kind == "limit" && subject.find_first_of("abcdefghijklmnopqrstuvwxyz") == 0;
}

std::string CaseId::setting(std::string_view key) const {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? "" : found->value;
}

std::optional<double> CaseId::number(std::string_view key) const {
  const std::optional<double> value = parse_number(setting(key));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

CaseId CaseId::with(std::string key, std::string value) const {
  CaseId id = *this;
  id.settings.push_back({std::move(key), std::move(value)});
  return id;
}

CaseId CaseId::without(const Keys& keys) const {
  CaseId id = *this;
  std::erase_if(id.settings, [&](const Setting& item) { return has_key(keys, item); });
  return id;
}

std::vector<CaseId::Setting> CaseId::settings_among(const Keys& keys) const {
  std::vector<Setting> chosen = settings;
  std::erase_if(chosen, [&](const Setting& item) { return !has_key(keys, item); });
  return chosen;
}

std::vector<CaseId::Setting> CaseId::tuning() const {
  std::vector<Setting> chosen = settings;
  std::erase_if(chosen, std::not_fn(is_tuning));
  return chosen;
}

CaseId CaseId::untuned() const {
  CaseId id = *this;
  std::erase_if(id.settings, is_tuning);
  return id;
}

}  // namespace wavebench
