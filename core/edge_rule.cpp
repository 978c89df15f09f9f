#include "core/edge_rule.h"

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

std::string_view to_string(EdgeRule rule) {
  constexpr std::string_view names[] = {"zero", "wrap", "symmetric", "reflect", "edge"};
  return names[static_cast<int>(rule)];
}

EdgeRule parse_edge_rule(std::string_view text) {
  for (const EdgeRule rule : edge_rules) {
    if (text == to_string(rule)) return rule;
  }
  throw InputError("unknown edges " + quote(text) + ": use zero, reflect, symmetric, wrap or edge");
}

}  // namespace wavebench
