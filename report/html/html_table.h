#pragma once

#include "report/html/html.h"

namespace wavebench::page {

/// A complete table, to which assets/page.js adds sorting and a filter.
Html table_html(const Table& table);

}  // namespace wavebench::page
