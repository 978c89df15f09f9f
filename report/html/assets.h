// The files in assets/, which the build copies into the program.
#pragma once

#include <string_view>

namespace wavebench::page {

extern const std::string_view page_template;
extern const std::string_view page_style;
extern const std::string_view page_script;

}  // namespace wavebench::page
