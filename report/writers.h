#pragma once

#include <string>

#include "report/document.h"

namespace wavebench::page {

/// One page that loads nothing else.
std::string to_html(const Document& document);

/// GitHub's Markdown, with a table in place of each chart.
std::string to_markdown(const Document& document);

}  // namespace wavebench::page
