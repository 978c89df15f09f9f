// Which characters separate the cells of a text table, and mark its decimals.
#pragma once

#include "io/signal_file.h"
#include "io/text/text_cells.h"

namespace wavebench {

/// From the first rows. Adds to `notes` if it had to choose, and throws InputError if it cannot.
char find_delimiter(const Cells& rows, const SignalOptions& options, const InputFile& file,
                    std::vector<std::string>& notes);

/// The decimal mark shown by the first of these cells that can be read in only one way.
std::optional<char> find_decimal_mark(const Cells& cells);

/// Those of the cells that are numbers, without their units.
std::vector<double> numbers_in(const Cells& cells);

/// Whether there are three values or more, which rise in equal steps but for a few gaps. A step may be off by
/// `slack` of itself, as when a clock jitters or has few digits.
bool counts_evenly(std::vector<double> values, double slack = 0.35);

}  // namespace wavebench
