// Names the formats that people may take for a signal, a mask file or a result file.
#pragma once

#include "system/input_file.h"

namespace wavebench {

/// Throws InputError, with what to do, if the file starts as one of them does. Consumes nothing.
void refuse_other_formats(InputFile& file);

}  // namespace wavebench
