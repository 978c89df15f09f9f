// What to transform, with which masks, and where the result goes. It is plain data, which the command fills
// in from its flags and another front end from its arguments. Messages call a field by the name of its flag.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/mask_recipes.h"
#include "core/prepared_signal.h"
#include "core/registry.h"
#include "io/signal_file.h"
#include "transform/picture/picture_options.h"

namespace wavebench {

/// One of them may be empty. "-" is standard output.
struct TransformPaths {
  std::string array{};  ///< As NPY. Its record goes beside it, with ".json" added to the name.
  std::string picture{};
};

struct TransformRequest {
  std::string input{};  ///< The signal's file, or "-" for standard input.
  SignalOptions signal_options{};
  /// A signal that is already in memory. `input` is then only a name for the record.
  std::optional<std::vector<double>> samples{};
  std::optional<double> sample_rate{};  ///< In hertz. Unset: the one that the file states, if any.
  /// What that rate and `frequencies` count in, in place of a second. Empty: as the file's times show.
  std::string time_unit{};
  std::int64_t oversample = 1;
  Preparation preparation{};

  MaskSpec spec{};
  std::vector<double> frequencies{};  ///< In hertz, in place of the scales of `spec`.
  std::string mask_file{};            ///< Ready masks, in place of `spec`.

  Precision precision = Precision::f64;
  EngineOptions engine_options{};
  bool private_signal = false;  ///< On several ranks: a copy of the signal for each rank, not for each node.

  TransformPaths paths{};
  PictureOptions picture{};
  Reduction reduction{};                 ///< Of the array.
  std::vector<std::string> arguments{};  ///< The command line, if there was one, for the record.
};

/// Throws InputError for what can be refused without the signal, which may take long to read.
void check_request(const EngineInfo& engine, const TransformRequest& request);

}  // namespace wavebench
