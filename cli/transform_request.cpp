#include "cli/transform_request.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "core/error.h"
#include "core/signal.h"
#include "core/text.h"
#include "engines/engines.h"
#include "flags/engine_flags.h"
#include "flags/output_name.h"
#include "flags/signal_flags.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

/// Whether writing one would replace the other, or mix with it.
bool is_same_output(const std::string& first, const std::string& second) {
  const auto place = [](const std::string& path) {
    std::error_code unreachable;
    const fs::path found =
        fs::weakly_canonical(fs::absolute(path == "-" ? "/dev/stdout" : path), unreachable);
    return unreachable ? fs::path(path) : found;
  };
  return !first.empty() && !second.empty() && place(first) == place(second) && place(first) != "/dev/null";
}

void check_binary_output(const std::string& flag, const std::string& path, const std::string& format) {
  check_output_name(flag, path, format);
  if (path == "-" && isatty(STDOUT_FILENO) == 1)
    throw InputError(flag + " - writes binary data: pipe it to a program");
}

void check_paths(const TransformPaths& paths, const std::vector<std::string>& inputs) {
  if (paths.array.empty() && paths.picture.empty())
    throw InputError("--out is required, unless --png is given: name the result, such as --out out.npy");
  check_not_an_input("--out", paths.array, inputs);
  check_not_an_input("--png", paths.picture, inputs);
  if (!paths.array.empty()) check_not_an_input("the output's record", paths.array + ".json", inputs);
  check_binary_output("--out", paths.array, "NPY");
  check_binary_output("--png", paths.picture, "PNG");
  if (is_same_output(paths.array, paths.picture))
    throw InputError("--out and --png both name " + quote(paths.array) + ": give each its own file");
}

void check_variant(const EngineInfo& engine, const EngineOptions& options) {
  if (options.variant.empty()) return;
  const auto variants = engine.variants ? engine.variants(options) : std::vector<std::string>{};
  if (std::find(variants.begin(), variants.end(), options.variant) != variants.end()) return;
  throw InputError("the engine " + engine.name + " has no variant " + quote(options.variant) + " here: " +
                   (variants.empty() ? "leave out --variant" : "use one of " + join(variants, ", ")));
}

}  // namespace

TransformFlags::TransformFlags(CommandLine& line)
    : arguments_(line.arguments()), frequencies_(declare_own_options(line)), masks_(line) {}

// Called while the members are made, so that --help lists these first.
CommandLine& TransformFlags::declare_own_options(CommandLine& line) {
  line.option("INPUT", "FILE", input_, "The signal: CSV, text, NPY, WAV or FLAC; - reads standard input")
      .required();
  line.option("--out", "FILE", paths_.array, "The result as NPY, one row a scale; - is standard output");
  line.option("--png", "FILE", paths_.picture, "A scalogram, with or without --out");
  line.option("--hop", "N", hop_, "Keeps every Nth column of --out");
  line.option("--engine", "NAME", engine_name_, "One that 'wavebench info' lists");
  line.option("--precision", "f32|f64", precision_name_, "Of the arithmetic and the result");
  add_engine_flags(line, engine_options_);
  line.flag("--no-sharing", private_signal_,
            "Under mpiexec: a copy of the signal for each rank, not each node");
  add_signal_flags(line, signal_options_);
  return line;
}

const EngineInfo& TransformFlags::engine() const { return find_engine(engine_name_); }

void TransformFlags::check() const {
  check_variant(engine(), engine_options_);
  parse_precision(precision_name_);
  if (hop_ < 1) throw InputError("--hop must be 1 or more, not " + std::to_string(hop_));
  oversample({}, masks_.oversample());
  frequencies_.check(masks_);
  if (masks_.file().empty() && frequencies_.frequencies().empty()) mask_lengths(masks_.spec());
  if (input_ == "-" && masks_.file() == "-")
    throw InputError("the signal and --mask-file cannot both be standard input");
  check_paths(paths_, {input_, masks_.file()});
}

TransformRequest TransformFlags::load() const {
  std::optional<MaskBank> ready_masks;
  if (!masks_.file().empty()) ready_masks = masks_.bank();
  SignalFile signal = load_signal_file(input_, signal_options_);
  const auto rate = frequencies_.sample_rate(signal.sample_rate);
  if (signal.sample_rate && rate != signal.sample_rate) {
    signal.notes.push_back("--fs takes the place of the file's " + format_number(*signal.sample_rate) +
                           " Hz");
    std::cerr << "note: " << signal.notes.back() << '\n';
  }
  if (masks_.oversample() != 1) signal.samples = oversample(signal.samples, masks_.oversample());

  const MaskBank bank = ready_masks ? *ready_masks : make_bank(frequencies_.spec(masks_, signal.sample_rate));
  TransformRequest request{record(bank, std::ssize(signal.samples), signal.sample_rate),
                           std::move(signal.samples)};
  request.record.notes = std::move(signal.notes);
  return request;
}

TransformRecord TransformFlags::record(MaskBank bank, std::int64_t samples,
                                       std::optional<double> rate_of_file) const {
  const bool on_host = engine().uses_gpu && engine_options_.device == Device::host;
  return {
      .plan = {std::move(bank), samples, parse_precision(precision_name_), engine_options_},
      .spec = masks_.file().empty() ? std::optional(frequencies_.spec(masks_, rate_of_file)) : std::nullopt,
      .mask_file = masks_.file(),
      .sample_rate = frequencies_.sample_rate(rate_of_file),
      .oversample = masks_.oversample(),
      .hop = hop_,
      .chosen_frequencies = frequencies_.frequencies(),
      .engine = engine().name + (on_host ? "/device:host" : ""),
      .input = input_,
      .signal_options = signal_options_,
      .arguments = arguments_};
}

}  // namespace wavebench
