// Formats and parses the names of benchmark cases. No other code joins or splits them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

/// The parts of a name such as conv/cpu/morlet/f32/threads:1 or mpi/lock/mcs/ranks:2. Any may be empty.
struct CaseId {
  struct Setting {
    std::string key;
    std::string value;
    friend bool operator==(const Setting&, const Setting&) = default;
  };
  using Keys = std::vector<std::string_view>;

  std::string kind{};       ///< conv, plan, masks, limit or mpi; or another program's first word.
  std::string subject{};    ///< What is timed: the engine, the limit or the MPI operation.
  std::string workload{};   ///< On what, or for an MPI operation which variant. It may hold slashes.
  std::string precision{};  ///< Only the first four kinds have one.
  std::vector<Setting> settings{};

  /// Takes any text. name() gives it back, unless it has nothing between two slashes or at an end.
  static CaseId parse(std::string_view name);
  /// Leaves out the empty parts, so that a few parts alone make a title such as "morlet/f32".
  std::string name() const;

  /// Whether it times the machine alone. Another project's limit/100, a function and its argument, does not.
  bool is_limit() const;

  /// "" if there is none.
  std::string setting(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;

  /// With one more setting, at the end.
  CaseId with(std::string key, std::string value) const;
  CaseId without(const Keys& keys) const;
  /// Those of its settings.
  std::vector<Setting> settings_among(const Keys& keys) const;
  /// The engine's own settings, such as pass-mib:16, and the name of the case that leaves them alone.
  std::vector<Setting> tuning() const;
  CaseId untuned() const;

  friend bool operator==(const CaseId&, const CaseId&) = default;
};

}  // namespace wavebench
