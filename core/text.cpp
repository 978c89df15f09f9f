#include "core/text.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <locale>
#include <sstream>

namespace wavebench {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::use_facet<std::ctype<char>>(std::locale::classic()).tolower(lower.data(), lower.data() + lower.size());
  return lower;
}

bool is_plain_name(std::string_view text) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  return !text.empty() && std::ranges::all_of(text, allowed);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const auto end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    // from_chars does not say which way. A stream does: it gives the largest double, or (nearly) zero.
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    stream >> value;
    return value * (stream.fail() ? 2 : 1);
  }
  return value;
}

std::string format_number(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions): in ICU's macro.
  const bool barred_from_xml = code == 0xfffe || code == 0xffff;
  if (code < 0 || barred_from_xml) return {0, 0};
  return {static_cast<char32_t>(code), size};
}

bool is_control(char32_t code) {
  return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape_controls(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes > 0 && !is_control(code)) {
      escaped += text.substr(0, bytes);
      text.remove_prefix(bytes);
      continue;
    }
    // The other bytes of a control character are not UTF-8 by themselves, so they come here too.
    std::array<char, 8> escape{};
    std::snprintf(escape.data(), escape.size(), "\\x%02x", static_cast<unsigned char>(text.front()));
    escaped += escape.data();
    text.remove_prefix(1);
  }
  return escaped;
}

std::string quote(std::string_view text) { return "'" + escape_controls(text) + "'"; }

}  // namespace wavebench
