// A mask's spectrum, and which parts of it are too faint to matter.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/kernels.h"
#include "cpu/mask_support.h"

namespace wavebench::cpu {

/// Of every `step`-th tap from `phase` on, in a block where the mask's centre is at position `centre`.
struct MaskPlace {
  std::int64_t centre = 0;
  std::int64_t step = 1;
  std::int64_t phase = 0;
};

template <Real T>
class MaskTransformer {
 public:
  MaskTransformer(const MaskBank& bank, const Kernels<T>& kernels, const FftTables<T>& tables)
      : bank_(bank), kernels_(kernels), tables_(tables), work_(tables.work_size) {}

  void transform(const MaskSupport& mask, MaskPlace place, T* spectrum);
  /// Appends the energy, after that scale, in each of so many equal ranges of frequencies, which are in
  /// bit-reversed order.
  void add_energies(const T* spectrum, std::int64_t ranges, double scale, std::vector<double>& energies);

 private:
  const MaskBank& bank_;
  const Kernels<T>& kernels_;
  const FftTables<T>& tables_;
  Buffer<T> work_;
  std::vector<T> taps_;
  std::vector<T> powers_;
};

/// The factor on a spectrum after which parts may be dropped while their energies add up to 1 at most.
///
/// Dropping bins whose squares sum to E changes the mask, all round its block, by a sequence whose magnitudes
/// sum to at most sqrt E. So no output moves by more than sqrt E times the block's largest point. That is
/// sqrt 2 times the largest sample where two blocks share a transform, and several phases add up.
double energy_scale(const MaskSupport& mask, int components, std::int64_t phases);

/// The parts that remain, at least one and in order, once the faintest are dropped.
std::vector<std::int64_t> significant_parts(std::span<const double> energies);

}  // namespace wavebench::cpu
