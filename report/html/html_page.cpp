#include <algorithm>
#include <map>

#include "report/html/assets.h"
#include "report/html/html_blocks.h"
#include "report/writers.h"

namespace wavebench::page {
namespace {

Html list_html(const char* kind, const std::vector<std::string>& items) {
  Html html;
  for (const std::string& item : items) html += element("li", {}, item);
  return element("ul", {{"class", kind}}, html);
}

Html block_html(const Notes& block) {
  Html html;
  for (const Note& note : block) {
    const Html title = toned(note.tone, element("b", {}, note.title));
    Html body = optional_element("p", "", note.detail) + optional_element("code", "", note.command);
    if (note.items.empty()) {
      body = title + body;
    } else {
      body = element("details", {},
                     element("summary", {}, title + " " + optional_element("small", "", note.preview)) +
                         list_html("items", note.items)) +
             body;
    }
    html += element("li", {{"class", tone_name(note.tone)}}, body);
  }
  return block.empty() ? html : element("ul", {{"class", "notes"}}, html);
}

Html block_html(const Table& table) { return table_html(table); }

Html block_html(const Charts& block) {
  Html html;
  for (const Chart& chart : block) {
    html += std::visit([](const auto& drawn) { return chart_html(drawn); }, chart);
  }
  return element("div", {{"class", "charts"}}, html);
}

Html section_html(const Section& section) {
  Html html = element("h2", {}, section.title) + optional_element("p", "introduction", section.introduction);
  for (const Block& block : section.blocks) {
    html += std::visit([](const auto& content) { return block_html(content); }, block);
  }
  return element("section", {{"id", section.id}}, html);
}

Html answers_html(const std::vector<Answer>& answers, const Document& document) {
  Html html;
  for (const Answer& answer : answers) {
    const bool has_section = std::ranges::count(document.sections, answer.section, &Section::id) > 0;
    const Html question =
        has_section ? element("a", {{"href", "#" + answer.section}}, answer.question) : Html(answer.question);
    html += element("article", {{"class", "answer " + tone_name(answer.tone)}},
                    element("h2", {}, question) +
                        element("p", {{"class", "verdict"}}, toned(answer.tone, answer.answer)) +
                        element("p", {{"class", "detail"}}, name_html(answer.detail)));
  }
  return html;
}

Html first_screen_html(const Document& document) {
  const Html warnings = block_html(document.warnings);
  const Html answers =
      element("div", {{"class", "answers"}, {"id", "answers"}}, answers_html(document.answers, document));
  if (!document.verdict) return warnings + answers;
  return element("div", {{"id", "verdict"}},
                 answers_html({*document.verdict}, document) + block_html(document.reasons)) +
         answers + warnings;
}

// One pass, so that a name such as "{{script}}" is not filled in its turn.
std::string fill(std::string_view text, const std::map<std::string_view, std::string>& fields) {
  std::string page;
  for (std::size_t open = text.find("{{"); open != text.npos; open = text.find("{{")) {
    const std::size_t close = text.find("}}", open);
    page.append(text.substr(0, open)).append(fields.at(text.substr(open + 2, close - open - 2)));
    text.remove_prefix(close + 2);
  }
  return page.append(text);
}

}  // namespace

std::string to_html(const Document& document) {
  Html links;
  Html sections;
  for (const Section& section : document.sections) {
    links += element("a", {{"href", "#" + section.id}}, section.title);
    sections += section_html(section);
  }
  return fill(page_template, {{"title", Html(document.title).markup()},
                              {"facts", list_html("facts", document.facts).markup()},
                              {"first_screen", first_screen_html(document).markup()},
                              {"links", links.markup()},
                              {"sections", sections.markup()},
                              {"style", std::string(page_style)},
                              {"script", std::string(page_script)}});
}

}  // namespace wavebench::page
