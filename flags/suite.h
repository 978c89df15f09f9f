#pragma once

#include <string>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

enum class Suite { quick, full };

inline std::string to_string(Suite suite) { return suite == Suite::quick ? "quick" : "full"; }

inline Suite parse_suite(std::string_view text) {
  if (text == "quick") return Suite::quick;
  if (text == "full") return Suite::full;
  throw InputError("unknown suite " + quote(text) + ": use quick or full");
}

}  // namespace wavebench
