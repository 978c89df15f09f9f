// A small font of lines and arcs, so that a picture needs no font file on the user's machine. It has the
// digits, the small letters, and the few other characters that a plot's labels use.
#pragma once

#include <string_view>
#include <vector>

#include "transform/picture/image.h"

namespace wavebench {

struct TextLine {
  std::vector<Stroke> strokes;  ///< From x = 0, with the baseline at y = 0 and y running down.
  double width = 0;
};

/// `height` is that of a digit. A character that the font lacks is left blank.
TextLine set_text(std::string_view text, double height);

}  // namespace wavebench
