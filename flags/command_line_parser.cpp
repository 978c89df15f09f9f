// The one translation unit that includes CLI11.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>

#include "core/error.h"
#include "core/text.h"
#include "flags/command_line.h"

namespace wavebench {
namespace {

constexpr std::size_t help_column = 28;

CLI::Option* declare(CLI::App& app, const CommandLine::Option& option) {
  CLI::Option* added = option.value_name.empty() ? app.add_flag(option.name) : app.add_option(option.name);
  // Not default_str(), which shows as `--precision f32|f64=f64`.
  const std::string shown = option.default_text.empty() ? "" : " [default: " + option.default_text + "]";
  added->description(option.help + shown)->group(option.group);
  if (option.value_name.empty()) return added;
  if (added->nonpositional()) added->type_name(option.value_name);
  if (added->get_positional() && option.is_repeatable) added->expected(1, -1)->allow_extra_args();
  return (option.is_repeatable ? added->take_all() : added->take_last())->required(option.is_required);
}

// CLI11 reads a value such as "[a,b]" as a list, though it may be a file's name. A final NUL, which no real
// argument has, hides the bracket from it.
std::string guarded(const std::string& argument) {
  return argument.ends_with(']') ? argument + '\0' : argument;
}

std::string unguarded(const std::string& value) { return value.substr(0, value.find('\0')); }

}  // namespace

std::vector<std::string> CommandLine::read_arguments(bool keep_unknown) {
  CLI::App app(description_, program_);
  app.footer(footer_)->allow_extras()->get_formatter()->column_width(help_column);
  std::vector<CLI::Option*> declared;
  declared.reserve(options_.size());
  for (const Option& option : options_) declared.push_back(declare(app, option));

  const std::string advice = ": see '" + program_ + " --help'";
  std::string fault;
  std::vector<std::string> reversed(arguments_.size());
  std::ranges::transform(arguments_, reversed.rbegin(), guarded);
  try {
    app.parse(std::move(reversed));
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help() << std::flush;
    return {"--help"};
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view reason = error.what();
    fault = std::string(reason.substr(0, reason.find(':'))) + " needs a value";
  } catch (const CLI::ParseError& error) {
    fault = error.what();
  }

  // A misspelt flag comes first, since it is often why a required one is missing.
  std::vector<std::string> unknown = app.remaining();
  std::erase(unknown, "--");
  std::ranges::transform(unknown, unknown.begin(), unguarded);
  if (!keep_unknown && !unknown.empty()) {
    throw InputError((unknown[0].starts_with('-') ? "unknown option " : "unexpected argument ") +
                     quote(unknown[0]) + advice);
  }
  if (!fault.empty()) throw InputError(fault + advice);

  for (std::size_t i = 0; i < options_.size(); ++i) {
    Option& option = options_[i];
    option.was_given = !declared[i]->empty();
    for (const std::string& value : declared[i]->reduced_results()) {
      if (!option.value_name.empty() || value != "false") option.set(unguarded(value));
    }
  }
  return unknown;
}

}  // namespace wavebench
