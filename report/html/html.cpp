#include "report/html/html.h"

#include <array>
#include <cmath>

#include "core/text.h"
#include "results/markup_text.h"

namespace wavebench::page {

Html::Html(const std::string& text) : markup_(xml_text(text)) {}

Html element(const char* tag, std::initializer_list<Attribute> attributes, const Html& content) {
  Html html;
  std::string& markup = html.markup_;
  markup.append("<").append(tag);
  for (const Attribute& attribute : attributes) {
    if (attribute.value.empty()) continue;
    markup.append(" ").append(attribute.name).append("=\"").append(xml_text(attribute.value)).append("\"");
  }
  markup.append(">").append(content.markup_).append("</").append(tag).append(">");
  // Lines keep the file fit for grep and diff. Between these elements they do not show.
  if (const std::string_view name = tag; name == "tr" || name == "figure" || name == "section")
    markup += '\n';
  return html;
}

Html optional_element(const char* tag, const char* style, const std::string& text) {
  return text.empty() ? Html() : element(tag, {{"class", style}}, text);
}

Html name_html(const std::string& name) {
  Html html;
  for (const char c : xml_text(name)) html.markup_ += c == '/' ? "/<wbr>" : std::string(1, c);
  return html;
}

Html toned(Tone tone, const Html& content) {
  if (tone == Tone::plain) return content;
  const Html sign = element("svg", {{"class", "sign " + tone_name(tone)}, {"aria-hidden", "true"}},
                            element("use", {{"href", "#sign-" + tone_name(tone)}}));
  return sign + content;
}

std::string tone_name(Tone tone) {
  constexpr std::array names{"plain", "good", "warning", "bad"};
  return names.at(static_cast<std::size_t>(tone));
}

std::string percentage(double position) { return format_number(std::round(position * 100) / 100) + "%"; }

}  // namespace wavebench::page
