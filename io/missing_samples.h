// Samples that are missing, or that a number such as -999 stands in for.
#pragma once

#include "io/signal_file.h"

namespace wavebench {

/// Those of options.missing that are numbers.
std::vector<double> missing_numbers(const SignalOptions& options);

/// Fills the samples that are not finite or that options.missing names, or throws InputError for the first.
/// Notes the usual sentinels that it was not told of.
void fill_missing(SignalFile& signal, const SignalOptions& options, const InputFile& file);

}  // namespace wavebench
