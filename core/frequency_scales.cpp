#include "core/frequency_scales.h"

#include "core/error.h"
#include "core/text.h"
#include "core/wavelet_band.h"

namespace wavebench {

MaskSpec at_frequencies(MaskSpec spec, std::span<const double> frequencies, std::optional<double> sample_rate,
                        std::int64_t oversample) {
  if (frequencies.empty()) return spec;
  if (!sample_rate)
    throw InputError("--freqs needs the sample rate: give --fs HZ, or --fs 1 for cycles a sample");
  const double at_scale_one = centre_frequency(spec.wavelet) * *sample_rate * static_cast<double>(oversample);
  spec.scales.clear();
  for (const double frequency : frequencies) spec.scales.push_back({at_scale_one / frequency});
  try {
    mask_lengths(spec);
  } catch (const InputError& error) {
    throw InputError("with --freqs at a sample rate of " + format_number(*sample_rate) + " Hz, " +
                     error.what());
  }
  return spec;
}

}  // namespace wavebench
