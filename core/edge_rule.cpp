#include "core/edge_rule.h"

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

EdgeRule parse_edge_rule(std::string_view text) {
  if (text == "zero") return EdgeRule::zeros;
  if (text == "wrap") return EdgeRule::wrap;
  if (text == "symmetric") return EdgeRule::symmetric;
  if (text == "reflect") return EdgeRule::reflect;
  if (text == "edge") return EdgeRule::edge;
  throw InputError("unknown edges " + quote(text) + ": use zero, reflect, symmetric, wrap or edge");
}

}  // namespace wavebench
