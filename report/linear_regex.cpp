#include "report/linear_regex.h"

#include <regex.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/error.h"

namespace wavebench {
namespace {

[[noreturn]] void refuse_syntax(const std::string& cause) {
  throw InputError("is not a regular expression: " + cause);
}

[[noreturn]] void refuse_size(const char* fault, std::int64_t limit, const char* unit) {
  throw InputError(std::string(fault) + ": the limit is " + std::to_string(limit) + " " + unit);
}

/// The bytes that match `item`, such as [a-z] or \w, by the C library.
std::bitset<256> bytes_matching(const std::string& item) {
  regex_t compiled{};
  if (const int code = regcomp(&compiled, item.c_str(), REG_EXTENDED | REG_NOSUB); code != 0) {
    std::array<char, 128> cause{};
    regerror(code, &compiled, cause.data(), cause.size());
    refuse_syntax(cause.data());
  }
  std::bitset<256> bytes;
  for (std::size_t byte = 1; byte < bytes.size(); ++byte) {
    const std::array text{static_cast<char>(byte), '\0'};
    bytes[byte] = regexec(&compiled, text.data(), 0, nullptr, 0) == 0;
  }
  regfree(&compiled);
  return bytes;
}

/// Of the bracket expression that starts `text`, or of all of it if that has no end.
std::size_t bracket_length(std::string_view text) {
  std::size_t at = text.starts_with("[^") ? 2 : 1;
  for (const std::size_t first = at; at < text.size(); ++at) {
    if (text[at] == ']' && at != first) return at + 1;
    const std::string_view pair = text.substr(at, 2);
    if (pair == "[:" || pair == "[." || pair == "[=")
      at = std::min(text.find(std::string{pair[1], ']'}, at + 2), text.size()) + 1;
  }
  return text.size();
}

bool anchor_holds(int anchor, std::string_view text, std::size_t at) {
  if (anchor == '^' || anchor == '`') return at == 0;
  if (anchor == '$' || anchor == '\'') return at == text.size();
  const auto is_word = [](unsigned char c) { return c == '_' || std::isalnum(c) != 0; };
  const bool before = at > 0 && is_word(text[at - 1]);
  const bool after = at < text.size() && is_word(text[at]);
  if (before == after) return anchor == 'B';
  return anchor == 'b' || anchor == (after ? '<' : '>');
}

}  // namespace

class LinearRegex::Compiler {
 public:
  using Steps = std::vector<Step>;

  Compiler(std::string_view pattern, std::vector<std::bitset<256>>& sets) : rest_(pattern), sets_(sets) {}

  Steps alternatives(int depth) {
    check_depth(depth);
    Steps steps;
    std::vector<int> exits;
    Steps last = branch(depth);
    for (; accept('|'); last = branch(depth)) {
      steps.push_back({Step::fork, length(last) + 2});
      append(steps, last);
      exits.push_back(length(steps));
      steps.push_back({Step::jump, 0});
    }
    append(steps, last);
    for (const int place : exits) steps[place].value = length(steps) - place;
    return steps;
  }

 private:
  struct Count {
    int least = 0;
    std::optional<int> most{};
  };

  static int length(const Steps& steps) { return static_cast<int>(steps.size()); }
  static void append(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }
  static void check_depth(int depth) {
    if (depth > max_depth) refuse_size("is nested too deeply", max_depth, "levels");
  }

  bool next_is(std::string_view any) const { return !rest_.empty() && any.find(rest_[0]) != any.npos; }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  bool accept(char c) { return rest_.starts_with(c) && !take(1).empty(); }

  // Outside any group, a closing bracket stands for itself.
  Steps branch(int depth) {
    Steps steps;
    while (!rest_.empty() && !next_is(depth > 0 ? "|)" : "|")) {
      Steps piece;
      if (accept('(')) {
        piece = alternatives(depth + 1);
        if (!accept(')')) refuse_syntax("a ( is not closed");
      } else if (const Step step = single(); step.kind == Step::anchor) {
        steps.push_back(step);
        continue;
      } else {
        piece.push_back(step);
      }
      for (int repeats = 1; next_is("*+?{"); ++repeats) {
        check_depth(repeats);
        piece = repeated(piece, count());
      }
      append(steps, piece);
    }
    return steps;
  }

  Step single() {
    if (next_is("*+?{")) refuse_syntax("a " + std::string(take(1)) + " has nothing to repeat");
    if (next_is("^$")) return {Step::anchor, take(1)[0]};
    if (next_is(".")) return set(take(1));
    if (next_is("[")) return set(take(bracket_length(rest_)));
    if (accept('\\')) {
      if (rest_.empty()) refuse_syntax("it ends in a backslash");
      if (next_is("123456789")) throw InputError("has a back-reference: write out the text instead");
      if (next_is("bB<>`'")) return {Step::anchor, take(1)[0]};
      if (next_is("wWsS")) return set(std::string{'\\', take(1)[0]});
    }
    return {Step::byte, static_cast<unsigned char>(take(1)[0])};
  }

  Step set(std::string_view item) {
    const auto [known, is_new] = set_indices_.try_emplace(std::string(item), static_cast<int>(sets_.size()));
    if (is_new) sets_.push_back(bytes_matching(known->first));
    return {Step::set, known->second};
  }

  std::optional<int> number() {
    const std::string_view digits = take(std::min(rest_.find_first_not_of("0123456789"), rest_.size()));
    if (digits.empty()) return std::nullopt;
    int value = std::numeric_limits<int>::max();  // It stays so if the number is larger.
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  }

  Count count() {
    if (accept('*')) return {0};
    if (accept('+')) return {1};
    if (accept('?')) return {0, 1};
    take(1);
    const std::optional<int> least = number();
    const bool is_range = accept(',');
    const std::optional<int> most = is_range ? number() : least;
    if (!accept('}') || (!least && !is_range) || (most && least > most))
      refuse_syntax("a count must be like {2}, {2,} or {2,5}");
    return {least.value_or(0), most};
  }

  Steps repeated(const Steps& piece, Count count) {
    const int copies = count.most.value_or(std::max(count.least, 1));
    if (copies > 1) growth_ += std::int64_t{copies - 1} * std::max(length(piece), 1);
    if (growth_ > max_growth) refuse_size("repeats too much", max_growth, "characters added by its counts");
    Steps steps;
    for (int copy = 0; copy < copies; ++copy) {
      if (copy >= count.least) steps.push_back({Step::fork, length(piece) + (count.most ? 1 : 2)});
      append(steps, piece);
    }
    if (!count.most) steps.push_back({Step::fork, -length(piece)});
    return steps;
  }

  std::string_view rest_;
  std::vector<std::bitset<256>>& sets_;
  std::map<std::string, int> set_indices_;
  std::int64_t growth_ = 0;
};

LinearRegex::LinearRegex(std::string_view pattern) {
  if (pattern.size() > max_bytes) refuse_size("is too long", max_bytes, "bytes");
  steps_ = Compiler(pattern, sets_).alternatives(0);
}

// Follows every way through the pattern at once, so that no step is tried twice at one place in the text.
bool LinearRegex::found_in(std::string_view text) const {
  std::vector<std::size_t> tried_at(steps_.size(), text.npos);
  std::vector<int> now;
  std::vector<int> next;
  for (std::size_t at = 0; at <= text.size(); ++at, now.swap(next)) {
    now.push_back(0);  // A match may start anywhere.
    while (!now.empty()) {
      const int index = now.back();
      now.pop_back();
      if (index == std::ssize(steps_)) return true;
      if (std::exchange(tried_at[index], at) == at) continue;
      const auto [kind, value] = steps_[index];
      if (kind == Step::fork || kind == Step::jump) now.push_back(index + value);
      if (kind == Step::fork || (kind == Step::anchor && anchor_holds(value, text, at)))
        now.push_back(index + 1);
      if (at == text.size()) continue;
      const auto byte = static_cast<unsigned char>(text[at]);
      if ((kind == Step::byte && byte == value) || (kind == Step::set && sets_[value][byte]))
        next.push_back(index + 1);
    }
  }
  return false;
}

}  // namespace wavebench
