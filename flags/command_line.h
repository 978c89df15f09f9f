// Declares and reads a program's flags. CLI11 does the parsing; it is slow to compile, so it stays behind
// this.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "system/exit_status.h"

namespace wavebench {

/// Declare each flag with the variable that it sets, then call parse(). What a variable holds when it is
/// declared is the default, and --help shows it.
class CommandLine {
 public:
  using Setter = std::function<void(const std::string&)>;

  struct Option {
    std::string name;
    std::string value_name;  ///< Empty for a switch.
    std::string help;
    Setter set;
    std::string group{};
    std::string default_text{};
    bool is_required = false;
    bool is_repeatable = false;  ///< Otherwise the last value wins.
    bool was_given = false;

    Option& required() {
      is_required = true;
      return *this;
    }
    Option& shows_default(std::string_view text) {
      default_text = text;
      return *this;
    }
  };

  /// `program` is what the user types, such as "wavebench run"; `arguments` follow it.
  CommandLine(std::string program, std::string description, std::vector<std::string> arguments);

  /// `name` is "--flag", or "NAME" for a positional argument. `target` is a string, a double, an integer, an
  /// optional of one of those, or a vector, which collects every value.
  template <class T>
  Option& option(std::string name, std::string value_name, T& target, std::string help);
  /// An option whose value goes to `set`, which may throw InputError.
  Option& option_with(std::string name, std::string value_name, Setter set, std::string help);
  Option& flag(std::string name, bool& target, std::string help);

  /// The heading in --help of the options declared from now on.
  void group(std::string heading) { group_ = std::move(heading); }
  /// Text for the end of --help, such as examples.
  void footer(std::string text) { footer_ = std::move(text); }

  /// Throws InputError for bad usage. For --help it prints the help and leaves through run_program.
  void parse();
  /// As parse(), but returns the arguments that it does not know. After printing the help it returns --help
  /// as well, for the next parser.
  std::vector<std::string> parse_known();

  /// Whether the user gave the option of that name.
  bool given(std::string_view name) const;
  const std::vector<std::string>& arguments() const { return arguments_; }

 private:
  std::vector<std::string> read_arguments(bool keep_unknown);

  std::string program_;
  std::string description_;
  std::vector<std::string> arguments_;
  std::string group_ = "Options";
  std::string footer_;
  std::deque<Option> options_;
};

/// The exit status of `body`. An exception becomes one line on standard error and exit_bad_input, and so
/// does trouble with the machine: see ProgramGuard.
int run_program(std::string_view program, const std::function<int()>& body);

namespace detail {

/// Thrown by CommandLine::parse and caught by run_program.
struct HelpShown {};

void read_value(const std::string& name, const std::string& text, std::string& target);
void read_value(const std::string& name, const std::string& text, double& target);
void read_value(const std::string& name, const std::string& text, int& target);
void read_value(const std::string& name, const std::string& text, std::int64_t& target);
void read_value(const std::string& name, const std::string& text, std::uint64_t& target);

template <class T>
void read_value(const std::string& name, const std::string& text, std::optional<T>& target) {
  read_value(name, text, target.emplace());
}

template <class T>
void read_value(const std::string& name, const std::string& text, std::vector<T>& target) {
  read_value(name, text, target.emplace_back());
}

/// Zero and empty defaults stand for "unset", and are not shown.
std::string default_text(double value);

}  // namespace detail

template <class T>
CommandLine::Option& CommandLine::option(std::string name, std::string value_name, T& target,
                                         std::string help) {
  Setter set = [name, &target](const std::string& text) { detail::read_value(name, text, target); };
  Option& added = option_with(std::move(name), std::move(value_name), std::move(set), std::move(help));
  if constexpr (std::is_arithmetic_v<T>) {
    added.default_text = detail::default_text(static_cast<double>(target));
  } else if constexpr (std::same_as<T, std::string>) {
    added.default_text = target;
  } else {
    added.is_repeatable = requires { target.emplace_back(); };
  }
  return added;
}

}  // namespace wavebench
