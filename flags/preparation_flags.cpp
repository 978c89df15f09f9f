#include "flags/preparation_flags.h"

namespace wavebench {

void add_preparation_flags(CommandLine& line, Preparation& how, SignalOptions& options) {
  using Text = const std::string&;
  line.group("Signal");
  line.flag("--iq", options.iq, "Two channels or columns are the real and imaginary parts of one signal");
  line.flag("--conjugate", how.conjugate,
            "Shows a complex signal's negative frequencies, in place of its positive ones");
  line.option_with(
          "--detrend", "none|mean|linear", [&how](Text text) { how.detrend = parse_detrend(text); },
          "Subtracts each channel's mean, or its straight line")
      .shows_default("none");
  line.option_with(
          "--edges", "RULE", [&how](Text text) { how.edges = parse_edge_rule(text); },
          "What lies beyond the ends: zero, or as in numpy.pad: reflect, symmetric, wrap or edge")
      .shows_default("zero");
  line.group("Options");
}

}  // namespace wavebench
