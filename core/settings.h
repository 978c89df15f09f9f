// Tuning constants that an engine takes at run time, so that trying other values needs no rebuild.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

/// Values by name, such as {{"pass-mib", 16}}.
using Settings = std::map<std::string, std::int64_t>;

/// These have other meanings in the names of cases, so no setting may be named so.
inline constexpr std::array<std::string_view, 12> reserved_setting_names{
    "cache",   "device",  "hop",  "input",   "masks",  "output",
    "samples", "signals", "taps", "threads", "timing", "variant"};

/// One setting, as its engine declares it. Every value that it allows must give right output.
struct SettingInfo {
  /// Letters, digits, '-' and '_': it becomes part of case names.
  std::string name;
  std::string description{};  ///< One line.
  std::int64_t default_value = 0;
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  /// If not empty, the only values allowed, in place of least..most.
  std::vector<std::int64_t> choices{};
  /// The values that a sweep tries beside the default. Empty: the choices.
  std::vector<std::int64_t> sweep{};

  bool operator==(const SettingInfo&) const = default;

  bool allows(std::int64_t value) const;
  /// "1 to 2048", "64 or more" or "one of 128, 256".
  std::string allowed_text() const;
  /// What a sweep tries, without the default.
  std::vector<std::int64_t> swept_values() const;
};

/// Throws InputError for a bad, reserved or repeated name, or a default or sweep value that is not allowed.
void check_declared_settings(const std::string& engine, const std::vector<SettingInfo>& declared);

/// Every declared setting, with its given value or else its default. Throws InputError, saying what there is,
/// for a name that is not declared or a value that is not allowed.
Settings complete_settings(const std::string& engine, const std::vector<SettingInfo>& declared,
                           const Settings& given);

/// Those of `given` that are declared.
Settings select_settings(const std::vector<SettingInfo>& declared, const Settings& given);

}  // namespace wavebench
