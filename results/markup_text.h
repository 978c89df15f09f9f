// Names and reasons come from files and from other programs. These keep them text wherever they are shown.
// Each turns control characters into spaces, and bytes that are not UTF-8 into U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace wavebench {

/// One line that cannot drive a terminal.
std::string plain_text(std::string_view text);

/// For XML and HTML, in element content or in a quoted attribute. Not for the inside of <script> or <style>.
std::string xml_text(std::string_view text);

/// For GitHub's Markdown, in a paragraph, a heading, a list item or a table cell. It makes no markup, link,
/// mention or emoji. Not for the inside of a code span.
std::string markdown_text(std::string_view text);

}  // namespace wavebench
