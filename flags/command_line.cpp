#include "flags/command_line.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>
#include <limits>
#include <new>

#include "core/error.h"
#include "core/text.h"
#include "system/machine_trouble.h"
#include "system/program_guard.h"

namespace wavebench {
namespace {

// CLI11's own conversion refuses 1e6, reads 010 as 8, wraps -1 round for an unsigned type, and takes a number
// beyond 64 bits for the largest one.
template <class Integer>
Integer whole_number(const std::string& name, const std::string& text) {
  using Limits = std::numeric_limits<Integer>;
  const std::string_view digits = trim(text);
  Integer value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc{} && end == digits.data() + digits.size()) return value;

  // Sizes are often written as 1e6.
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number)) {
    throw InputError(name + " needs a whole number, not " + quote(text));
  }
  if (std::abs(*number) > 0x1p53 || *number < static_cast<double>(Limits::min()) ||
      *number > static_cast<double>(Limits::max())) {
    throw InputError(name + " " + quote(text) + " is out of range");
  }
  return static_cast<Integer>(*number);
}

int fail(std::string_view program, std::string message) {
  std::replace(message.begin(), message.end(), '\n', ' ');
  std::cerr << escape_controls(std::string(program) + ": " + message) << '\n';
  return exit_bad_input;
}

/// As after `| head -1`: the reader has all that it wants.
bool has_lost_its_reader(int descriptor) {
  pollfd request{descriptor, 0, 0};
  return poll(&request, 1, 0) > 0 && (request.revents & (POLLERR | POLLHUP)) != 0;
}

}  // namespace

CommandLine::CommandLine(std::string program, std::string description, std::vector<std::string> arguments)
    : program_(std::move(program)), description_(std::move(description)), arguments_(std::move(arguments)) {}

CommandLine::Option& CommandLine::option_with(std::string name, std::string value_name, Setter set,
                                              std::string help) {
  options_.push_back({std::move(name), std::move(value_name), std::move(help), std::move(set), group_});
  return options_.back();
}

CommandLine::Option& CommandLine::flag(std::string name, bool& target, std::string help) {
  return option_with(
      std::move(name), "", [&target](const std::string&) { target = true; }, std::move(help));
}

void CommandLine::parse() {
  if (!read_arguments(false).empty()) throw detail::HelpShown{};
}

std::vector<std::string> CommandLine::parse_known() { return read_arguments(true); }

bool CommandLine::given(std::string_view name) const {
  return std::any_of(options_.begin(), options_.end(),
                     [&](const Option& option) { return option.name == name && option.was_given; });
}

int run_program(std::string_view program, const std::function<int()>& body) {
  const ProgramGuard guard(program);
  try {
    const int status = body();
    if (std::cout.flush() || status == exit_bad_input || has_lost_its_reader(STDOUT_FILENO)) return status;
    return fail(program, "cannot write to standard output");
  } catch (const detail::HelpShown&) {
    return exit_ok;
  } catch (const std::exception& error) {
    return fail(program, message_of(error));
  }
}

namespace detail {

void read_value(const std::string&, const std::string& text, std::string& target) { target = text; }

void read_value(const std::string& name, const std::string& text, double& target) {
  const auto number = parse_number(text);
  if (!number || !std::isfinite(*number))
    throw InputError(name + " needs a finite number, not " + quote(text));
  target = *number;
}

void read_value(const std::string& name, const std::string& text, int& target) {
  target = whole_number<int>(name, text);
}

void read_value(const std::string& name, const std::string& text, std::int64_t& target) {
  target = whole_number<std::int64_t>(name, text);
}

void read_value(const std::string& name, const std::string& text, std::uint64_t& target) {
  target = whole_number<std::uint64_t>(name, text);
}

std::string default_text(double value) { return value == 0 ? "" : format_number(value); }

}  // namespace detail
}  // namespace wavebench
