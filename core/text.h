// Reading numbers from text, and writing numbers and users' text into one-line messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

/// Without leading and trailing ASCII white space.
std::string_view trim(std::string_view text);

/// With its ASCII capitals made small.
std::string lower_case(std::string_view text);

/// Whether it is made of ASCII letters, digits, '-' and '_', and so can be part of a case's name.
bool is_plain_name(std::string_view text);

/// Every part between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The whole of `text` as a number, whatever the locale. "nan" and "inf" count; overflow gives an infinity.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as `value`.
std::string format_number(double value);

struct Character {
  char32_t code;
  std::size_t bytes;  ///< 0 if the text does not start with valid UTF-8.
};

/// `text` must not be empty.
Character first_character(std::string_view text);

/// C0, DEL and C1; and line separators and changes of writing direction, which rearrange the text around
/// them.
bool is_control(char32_t code);

/// `text` as one line that cannot drive a terminal: each byte of a control character, and each byte that is
/// not UTF-8, is written like \x1b. Escaping it again changes nothing.
std::string escape_controls(std::string_view text);

/// The same in single quotes, for a name within a message.
std::string quote(std::string_view text);

}  // namespace wavebench
