#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reduction.h"
#include "flags/mask_flags.h"
#include "flags/signal_flags.h"

namespace wavebench {

/// The flags that choose what convolution benchmarks run on. `wavebench run` reads them to pass them on.
/// Construct it before line.parse(), and ask it afterwards. A list is empty unless its flag was given.
class ShapeFlags {
 public:
  explicit ShapeFlags(CommandLine& line);
  ShapeFlags(const ShapeFlags&) = delete;
  ShapeFlags& operator=(const ShapeFlags&) = delete;

  const MaskFlags& masks() const { return masks_; }
  /// Whether the mask flags or --freqs choose a bank.
  bool has_own_masks() const { return !masks_.arguments().empty() || !masks_.frequencies().empty(); }
  /// Whether the standard workloads give way to those masks, or to a sweep.
  bool has_own_bank() const { return has_own_masks() || !taps_.empty(); }
  /// As masks().spec(), with the scales of --freqs.
  MaskSpec spec() const { return masks_.spec_at(rate_of_input()); }
  const InputFlags& input() const { return input_; }
  const std::vector<std::int64_t>& samples() const { return samples_; }
  const std::vector<std::int64_t>& taps() const { return taps_; }
  const std::vector<std::int64_t>& mask_counts() const { return mask_counts_; }
  const std::vector<std::int64_t>& signals() const { return signals_; }
  const std::vector<std::int64_t>& hops() const { return hops_; }
  const std::vector<OutputKind>& outputs() const { return outputs_; }
  /// 0 stands for all that OpenMP offers.
  const std::vector<std::int64_t>& threads() const { return threads_; }
  const std::vector<std::string>& variants() const { return variants_; }
  std::optional<double> max_gmac() const { return max_gmac_; }

  bool has_own_batch() const { return !signals_.empty() || !hops_.empty() || !outputs_.empty(); }
  /// Whether the user chose a bank or a signal, as against how the standard ones are run.
  bool has_own_shape() const {
    return has_own_bank() || !samples_.empty() || !input_.path().empty() || has_own_batch();
  }
  /// What no output may replace. Those not given are empty.
  std::vector<std::string> input_files() const { return {input_.path(), masks_.file()}; }

  /// Those that the user gave, each as --name=value.
  std::vector<std::string> arguments() const;

 private:
  std::optional<double> rate_of_input() const;

  InputFlags input_;
  MaskFlags masks_;
  std::vector<std::int64_t> samples_;
  std::vector<std::int64_t> taps_;
  std::vector<std::int64_t> mask_counts_;
  std::vector<std::int64_t> signals_;
  std::vector<std::int64_t> hops_;
  std::vector<OutputKind> outputs_;
  std::vector<std::int64_t> threads_;
  std::vector<std::string> variants_;
  std::optional<double> max_gmac_;
  std::vector<std::string> arguments_;
};

}  // namespace wavebench
