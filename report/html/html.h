// Builds HTML in which nothing from a file can become markup: a string is escaped unless it is already Html.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "report/document.h"

namespace wavebench::page {

struct Attribute {
  const char* name;
  std::string value;  ///< An attribute without one is left out.
};

class Html {
 public:
  Html() = default;
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}

  Html& operator+=(const Html& other) {
    markup_ += other.markup_;
    return *this;
  }
  friend Html operator+(Html left, const Html& right) { return std::move(left += right); }

  const std::string& markup() const { return markup_; }

 private:
  friend Html element(const char* tag, std::initializer_list<Attribute> attributes, const Html& content);
  friend Html name_html(const std::string& name);

  std::string markup_;
};

/// For HTML and SVG elements that have an end tag.
Html element(const char* tag, std::initializer_list<Attribute> attributes, const Html& content = {});

/// The element, unless there is no text to put in it.
Html optional_element(const char* tag, const char* style, const std::string& text);

/// Text that may break after each slash.
Html name_html(const std::string& name);

/// `content` after the tone's sign.
Html toned(Tone tone, const Html& content);

std::string tone_name(Tone tone);

/// An SVG length: "12.5%".
std::string percentage(double position);

}  // namespace wavebench::page
