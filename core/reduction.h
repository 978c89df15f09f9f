// What is kept of a convolution: which columns, and what of each.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/precision.h"

namespace wavebench {

/// Of each sample y of a row: y itself, |y| or |y|^2.
enum class OutputKind { coefficients, magnitude, power };

std::string_view to_string(OutputKind output);
/// Throws InputError, listing the names, for any other text.
OutputKind parse_output(std::string_view text);

/// Column j is made from sample j * hop. The default keeps everything.
struct Reduction {
  std::int64_t hop = 1;
  OutputKind output = OutputKind::coefficients;

  bool operator==(const Reduction&) const = default;
  bool keeps_all() const { return *this == Reduction{}; }

  /// The columns whose samples lie before that one. For a signal's length, that is a whole row.
  std::int64_t columns_before(std::int64_t sample) const {
    return sample / hop + (sample % hop != 0 ? 1 : 0);
  }
  /// The values in a column, where a sample has `mask_components`.
  int components(int mask_components) const {
    return output == OutputKind::coefficients ? mask_components : 1;
  }
};

/// Makes `count` columns from the samples at `from`, of which the first is kept. A magnitude overflows or
/// underflows only if its result does.
template <Real T>
void reduce_samples(const Reduction& reduction, int mask_components, const T* from, std::int64_t count,
                    T* to);

}  // namespace wavebench
