// What a transform was made from, and what its rows and columns mean. results/transform.schema.json describes
// the JSON form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/engine.h"
#include "core/mask_recipes.h"
#include "core/prepared_signal.h"
#include "core/wavelet_band.h"
#include "transform/picture/picture_options.h"
#include "transform/time_scale.h"

namespace wavebench {

struct TransformRecord {
  Plan plan;                       ///< Its samples are counted after oversampling, and before the hop.
  std::optional<MaskSpec> spec{};  ///< Unset for the ready masks of a file.
  std::string mask_file{};
  std::optional<double> sample_rate{};  ///< The input's, in samples for each `time_unit`.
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
  std::string time_unit = "s";  ///< It stands for the second, in all that is said here of seconds and hertz.
  std::optional<SampleTimes> times{};
  bool has_complex_input = false;
  Preparation preparation{};
  PictureOptions picture{};
  /// What the rows show that is not in the signal, or leave out. `notes` are on reading it.
  std::vector<std::string> row_notes{};

  /// Of the array: masks by columns, after an axis of channels if all were asked for.
  std::vector<std::int64_t> shape() const;
  bool is_complex() const {
    return reduction.components(has_complex_input ? 2 : plan.bank.components()) == 2;
  }
  /// The samples that the masks see in a second or, without a sample rate, in one sample of the input.
  double rate() const { return sample_rate.value_or(1) * static_cast<double>(oversample); }
  /// Of each row, in hertz or else in cycles a sample of the input. Empty for ready masks.
  std::vector<double> frequencies() const;
  /// For each row, how far from either end the missing samples matter: in seconds, or samples of the input.
  std::vector<double> cone_of_influence() const;
  std::vector<std::int64_t> aliased_rows() const;
  /// Of a complex signal, and not its positive ones.
  bool shows_negative_frequencies() const {
    return has_complex_input && spec && spec->wavelet.is_complex() &&
           preparation.conjugate != has_negative_band(spec->wavelet);
  }
};

std::string to_json(const TransformRecord& record);

}  // namespace wavebench
