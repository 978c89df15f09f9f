// POSIX extended regular expressions, with GNU's escapes, at a cost that a pattern cannot blow up. No limit
// on a pattern's size does that for regcomp(), which takes exponential time on one as short as
// (a?|b?){30}(c*)*.
#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace wavebench {

/// A search takes time in proportion to the pattern's length times the text's (Thompson's method).
class LinearRegex {
 public:
  static constexpr std::size_t max_bytes = 65536;
  /// Of brackets within brackets, and of repetitions in a row.
  static constexpr int max_depth = 32;
  /// How much longer the pattern may get when each count, such as {3}, is written out.
  static constexpr std::int64_t max_growth = 4096;

  /// Throws InputError, whose message goes on from "the pattern ", for bad syntax, a back-reference, or a
  /// pattern past a limit.
  explicit LinearRegex(std::string_view pattern);

  bool found_in(std::string_view text) const;

 private:
  class Compiler;

  /// A state of the automaton. Each but a jump leads on to the next, and the place past the last is a match.
  struct Step {
    enum Kind : std::uint8_t { byte, set, anchor, fork, jump };
    Kind kind;
    int value;  ///< The byte, an index into `sets_`, the anchor's character, or the distance to another step.
  };

  std::vector<Step> steps_;
  std::vector<std::bitset<256>> sets_;
};

}  // namespace wavebench
