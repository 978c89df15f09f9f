#include "flags/reduction_flags.h"

#include "core/error.h"

namespace wavebench {

void add_reduction_flags(CommandLine& line, Reduction& reduction) {
  const auto set_hop = [&reduction](const std::string& text) {
    detail::read_value("--hop", text, reduction.hop);
    if (reduction.hop < 1) throw InputError("--hop must be 1 or more, not " + text);
  };
  line.option_with("--hop", "N", set_hop, "The result has every Nth column").shows_default("1");
  line.option_with(
          "--output", "KIND",
          [&reduction](const std::string& text) { reduction.output = parse_output(text); },
          "What the result holds: coefficients, magnitude or power")
      .shows_default("coefficients");
}

}  // namespace wavebench
