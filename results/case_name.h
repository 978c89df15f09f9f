#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench::page {

/// A name such as conv/cpu/morlet/f32/threads:1. Its parts with a colon are settings, and the rest are words.
class CaseName {
 public:
  using Keys = std::vector<std::string_view>;

  explicit CaseName(std::string_view name);

  /// "" past the last.
  std::string word(std::size_t index) const;
  std::vector<std::string> words_from(std::size_t first) const;

  /// "" if there is none.
  std::string setting(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  /// As a suffix: "/taps:16/samples:4096".
  std::string settings_among(const Keys& keys) const { return suffix(keys, true); }
  std::string settings_except(const Keys& keys) const { return suffix(keys, false); }

 private:
  std::string suffix(const Keys& keys, bool among) const;

  std::vector<std::string> words_;
  std::vector<std::pair<std::string, std::string>> settings_;
};

}  // namespace wavebench::page
