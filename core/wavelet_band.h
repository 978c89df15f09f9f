// Where a wavelet lies in frequency and in time, at scale 1. docs/transform.md gives the definitions.
#pragma once

#include "core/wavelet.h"

namespace wavebench {

/// The peak of the spectrum, in cycles a sample. At scale s it is this over s.
double centre_frequency(const Wavelet& wavelet);

/// Where the spectrum above its peak has fallen to a tenth. A scale aliases if this over s exceeds 1/2.
double highest_frequency(const Wavelet& wavelet);

/// Whether a complex wavelet's spectrum peaks at minus its centre frequency.
inline bool has_negative_band(const Wavelet& wavelet) {
  return wavelet.formula().family == WaveletFamily::cgau;
}

/// The least scale that does not alias.
inline double least_clean_scale(const Wavelet& wavelet) { return 2 * highest_frequency(wavelet); }

/// The spectrum at frequency 0, as a share of its peak. A true wavelet has none.
double mean_response(const Wavelet& wavelet);

/// The samples in which the envelope falls to 1/e: the cone of influence reaches this times s from each end.
double e_folding_time(const Wavelet& wavelet);

}  // namespace wavebench
