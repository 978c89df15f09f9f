#include "compare/file_origin.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <set>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

using Words = std::initializer_list<std::string_view>;

bool cut_endings(std::string_view& key, Words endings) {
  const auto ending =
      std::ranges::find_if(endings, [&](std::string_view word) { return key.ends_with(word); });
  if (ending == endings.end()) return false;
  key.remove_suffix(ending->size());
  cut_endings(key, endings);
  return true;
}

// A key is read from its end, without case or punctuation, as OWNER SYSTEM COMMIT FORM, where most parts are
// optional: "kokkos" "git" "commit" "hash". Lower is better, and nothing means that it names no commit.
std::optional<int> commit_rank(const std::string& name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  std::string_view key = letters;
  cut_endings(key, {"short", "long", "full", "id", "info"});
  const bool is_hash = cut_endings(key, {"hash", "sha"});
  cut_endings(key, {"short", "long", "full"});
  const bool is_commit = cut_endings(key, {"commit", "changeset"});
  const bool is_revision = cut_endings(key, {"revision", "rev", "head"});
  const bool is_label = cut_endings(key, {"describe", "desc", "version", "tag"});
  const bool has_system = cut_endings(key, {"git", "github", "hg", "svn", "vcs", "scm"});
  // With an owner, it may be that of a dependency or a baseline, or no commit at all, like "cpu_revision".
  if (!key.empty())
    return is_commit || (has_system && (is_hash || is_revision)) ? std::optional(3) : std::nullopt;
  if (is_commit) return 0;
  if (is_revision || (is_hash && has_system)) return 1;
  if (is_hash) return 2;
  return has_system && is_label ? std::optional(4) : std::nullopt;
}

}  // namespace

std::string commit_of(const Context& context) {
  std::map<int, std::string> found;
  for (const auto& [key, value] : context) {
    const std::optional<int> rank = commit_rank(key);
    if (!rank || std::holds_alternative<bool>(value)) continue;
    const std::string text(trim(context_text(context, key)));
    if (!text.empty() && lower_case(text) != "unknown") found.emplace(*rank, text);
  }
  return found.empty() ? "" : found.begin()->second;
}

std::string short_commit(const std::string& commit) {
  constexpr std::size_t digits = 7;
  const bool is_dirty = commit.ends_with("-dirty");
  const std::string hash = is_dirty ? commit.substr(0, commit.rfind('-')) : commit;
  const bool is_hash =
      hash.size() >= digits && hash.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? hash.substr(0, digits) + (is_dirty ? "+" : "") : commit;
}

std::optional<double> date_of(const Context& context) {
  // ISO 8601, and then what older versions of Google Benchmark write. The last two are from Windows.
  constexpr std::array forms{"%Y-%m-%dT%T", "%Y-%m-%dT%R", "%Y%m%dT%H%M%S", "%Y-%m-%d",   "%Y-%m-%d %R",
                             "%Y-%m-%d %T", "%Y/%m/%d-%T", "%m/%d/%y %T",   "%m/%d/%Y %T"};
  std::string date(trim(context_text(context, "date")));
  std::ranges::replace(date, ',', '.');
  for (const char* form : forms) {
    std::tm fields{};
    const char* rest = strptime(date.c_str(), form, &fields);
    if (rest == nullptr) continue;
    const std::string_view tail = rest;
    const std::string_view fraction =
        tail.substr(0, tail.starts_with('.') ? tail.find_first_not_of("0123456789", 1) : 0);
    rest += fraction.size();
    if (*rest != '\0') rest = strptime(rest, "%z", &fields);
    if (rest == nullptr || *rest != '\0') continue;
    // timegm would turn 31 February into a day of March.
    std::tm day{};
    day.tm_year = fields.tm_year;
    day.tm_mon = fields.tm_mon;
    day.tm_mday = fields.tm_mday;
    timegm(&day);
    if (day.tm_mday != fields.tm_mday) continue;
    const auto zone = static_cast<double>(fields.tm_gmtoff);  // timegm clears it.
    return static_cast<double>(timegm(&fields)) - zone +
           parse_number("0" + std::string(fraction)).value_or(0);
  }
  return std::nullopt;
}

double required_date(const Context& context, const std::string& path) {
  if (const std::optional<double> date = date_of(context)) return *date;
  const std::string text = context_text(context, "date");
  throw InputError(quote(path) + " has no date to order it by" +
                   (text.empty() ? "" : ", since " + quote(text) + " is not like 2024-03-17T18:40:25+01:00") +
                   ": leave out --by-date");
}

std::vector<std::string> short_file_names(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<fs::path> folders;
  std::vector<std::string> names;
  for (const fs::path path : paths) {
    folders.push_back(path.parent_path());
    names.push_back(path.filename().string());
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    std::map<std::string, std::set<fs::path>> homes;
    for (std::size_t i = 0; i < names.size(); ++i) homes[names[i]].insert(folders[i]);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (homes[names[i]].size() == 1 || !folders[i].has_filename()) continue;
      names[i] = (folders[i].filename() / names[i]).string();
      folders[i] = folders[i].parent_path();
      has_grown = true;
    }
  }
  return names;
}

}  // namespace wavebench
