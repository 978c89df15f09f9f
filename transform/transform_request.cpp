#include "transform/transform_request.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/frequency_scales.h"
#include "core/signal.h"
#include "core/text.h"
#include "system/output_file.h"

namespace wavebench {
namespace {

void check_variant(const EngineInfo& engine, const EngineOptions& options) {
  if (options.variant.empty()) return;
  const auto variants = engine.variants ? engine.variants(options) : std::vector<std::string>{};
  if (std::ranges::find(variants, options.variant) != variants.end()) return;
  throw InputError("the engine " + engine.name + " has no variant " + quote(options.variant) + " here: " +
                   (variants.empty() ? "leave out --variant" : "use one of " + join(variants, ", ")));
}

void check_picture(const TransformRequest& request) {
  const PictureOptions& picture = request.picture;
  if (picture != PictureOptions{} && request.paths.picture.empty())
    throw InputError("--db, --colour-range and --period-axis apply to the picture: give --png");
  if (picture.periods && !request.mask_file.empty())
    throw InputError("--period-axis does not apply to the ready masks of --mask-file, which have no period");
  if (!picture.range) return;
  const auto [low, high] = *picture.range;
  if (!(low < high) || !std::isfinite(high - low))
    throw InputError("--colour-range needs LOW:HIGH, with LOW below HIGH, such as 0:5, or -80:-20 with --db");
  if (low < 0 && !picture.decibels)
    throw InputError(
        "--colour-range starts below zero, where there is no magnitude: for decibels, give --db");
}

void check_paths(const TransformPaths& paths, const std::vector<std::string>& inputs) {
  if (paths.array.empty() && paths.picture.empty())
    throw InputError("--out is required, unless --png is given: name the result, such as --out out.npy");
  check_not_an_input("--out", paths.array, inputs);
  check_not_an_input("--png", paths.picture, inputs);
  if (!paths.array.empty()) check_not_an_input("the output's record", paths.array + ".json", inputs);
}

}  // namespace

void check_request(const EngineInfo& engine, const TransformRequest& request) {
  check_variant(engine, request.engine_options);
  complete_settings(engine.name, engine.settings, request.engine_options.settings);
  if (request.reduction.hop < 1)
    throw InputError("--hop must be 1 or more, not " + std::to_string(request.reduction.hop));
  if (request.signal_options.all_channels && !request.paths.picture.empty())
    throw InputError("--png draws one channel: choose it with --channel NUMBER, or leave out --png");
  check_picture(request);
  check_oversample(0, request.oversample);
  if (request.sample_rate && !is_hertz(*request.sample_rate))
    throw InputError("--fs needs a sample rate in hertz, above zero, not " +
                     format_number(*request.sample_rate));
  if (!request.time_unit.empty() && !request.sample_rate)
    throw InputError("--time-unit needs --fs, the number of samples in one " + quote(request.time_unit) +
                     ", such as --fs 1");
  if (request.mask_file.empty() && request.frequencies.empty()) mask_lengths(request.spec);
  if (!request.mask_file.empty() && !request.frequencies.empty())
    throw InputError("--freqs does not apply to the ready masks of --mask-file: give one or the other");
  if (request.samples && request.signal_options != SignalOptions{})
    throw InputError("the options for reading a file do not apply to samples in memory: leave them out");
  if (request.input == "-" && request.mask_file == "-")
    throw InputError("the signal and --mask-file cannot both be standard input");
  check_paths(request.paths, {request.input, request.mask_file});
}

}  // namespace wavebench
