#include "core/reduction.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

// Any float's square fits a double. hypot is several times slower than a square root.
template <Real T>
T modulus(double re, double im) {
  const double square = re * re + im * im;
  return static_cast<T>(std::isnormal(square) ? std::sqrt(square) : std::hypot(re, im));
}

}  // namespace

std::string_view to_string(OutputKind output) {
  if (output == OutputKind::coefficients) return "coefficients";
  return output == OutputKind::magnitude ? "magnitude" : "power";
}

OutputKind parse_output(std::string_view text) {
  for (const OutputKind output : {OutputKind::coefficients, OutputKind::magnitude, OutputKind::power}) {
    if (text == to_string(output)) return output;
  }
  throw InputError("unknown --output " + quote(text) +
                   ": use coefficients, magnitude or power, and --out to name a file");
}

template <Real T>
void reduce_samples(const Reduction& reduction, int mask_components, const T* from, std::int64_t count,
                    T* to) {
  const bool is_complex = mask_components == 2;
  for (std::int64_t column = 0; column < count; ++column) {
    const T* sample = from + column * reduction.hop * mask_components;
    const T re = sample[0];
    const T im = is_complex ? sample[1] : 0;
    if (reduction.output == OutputKind::coefficients) {
      *to++ = re;
      if (is_complex) *to++ = im;
    } else if (reduction.output == OutputKind::magnitude) {
      *to++ = is_complex ? modulus<T>(re, im) : std::abs(re);
    } else {
      *to++ = re * re + im * im;
    }
  }
}

template void reduce_samples(const Reduction&, int, const float*, std::int64_t, float*);
template void reduce_samples(const Reduction&, int, const double*, std::int64_t, double*);

}  // namespace wavebench
