// What a transform was made from, and what its rows and columns mean. results/transform.schema.json describes
// the JSON form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/engine.h"
#include "core/mask_recipes.h"
#include "core/reduction.h"
#include "io/signal_file.h"

namespace wavebench {

struct TransformRecord {
  Plan plan;                       ///< Its samples are counted after oversampling, and before the hop.
  std::optional<MaskSpec> spec{};  ///< Unset for the ready masks of a file.
  std::string mask_file{};
  std::optional<double> sample_rate{};  ///< The input's, in hertz.
  std::int64_t oversample = 1;
  Reduction reduction{};
  std::int64_t channels = 1;
  /// Those that the user asked for, in hertz, if the scales came from them.
  std::vector<double> chosen_frequencies{};
  std::string engine{};
  std::string input{};
  SignalOptions signal_options{};
  std::vector<std::string> notes{};
  std::vector<std::string> arguments{};

  /// Of the array: masks by columns, after an axis of channels if all were asked for.
  std::vector<std::int64_t> shape() const;
  bool is_complex() const { return reduction.components(plan.bank.components()) == 2; }
  /// The samples that the masks see in a second or, without a sample rate, in one sample of the input.
  double rate() const { return sample_rate.value_or(1) * static_cast<double>(oversample); }
  /// Of each row, in hertz or else in cycles a sample of the input. Empty for ready masks.
  std::vector<double> frequencies() const;
  /// For each row, how far from either end the missing samples matter: in seconds, or samples of the input.
  std::vector<double> cone_of_influence() const;
  std::vector<std::int64_t> aliased_rows() const;
  /// One line that says which rows alias and which scales would not, if any does.
  std::optional<std::string> aliasing_warning() const;
  /// The same for `pywt` masks that are longer than their table.
  std::optional<std::string> comb_warning() const;
};

std::string to_json(const TransformRecord& record);

}  // namespace wavebench
