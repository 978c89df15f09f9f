#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "cli/commands.h"
#include "core/text.h"
#include "engines/engines.h"
#include "flags/engine_flags.h"
#include "flags/mask_flags.h"
#include "flags/output_name.h"
#include "flags/preparation_flags.h"
#include "flags/reduction_flags.h"
#include "flags/signal_flags.h"
#include "mpi/job.h"
#include "system/progress.h"
#include "transform/mask_warnings.h"
#include "transform/run_transform.h"

namespace wavebench {
namespace {

/// Otherwise a loop that meant each rank to have a file of its own would quietly get only rank 0's.
void require_same_arguments(const mpi::Communicator& world, const CommandLine& line) {
  const std::string own = join(line.arguments(), "\n");
  std::string roots = own;
  world.broadcast(roots);
  world.agree([&] {
    if (own == roots) return;
    throw InputError(
        "the ranks of one transform need the same arguments: set WAVEBENCH_NO_MPI=1 to run separate ones");
  });
}

void check_binary_output(const std::string& flag, const std::string& path, const std::string& format) {
  check_output_name(flag, path, format);
  if (path == "-" && isatty(STDOUT_FILENO) == 1)
    throw InputError(flag + " - writes binary data: pipe it to a program");
}

void add_picture_flags(CommandLine& line, TransformRequest& request) {
  const auto set_range = [&request](const std::string& text) {
    const auto ends = split(text, ':');
    request.picture.range = {parse_number(ends[0]).value_or(NAN),
                             ends.size() == 2 ? parse_number(ends[1]).value_or(NAN) : NAN};
  };
  line.group("Picture");
  line.flag("--db", request.picture.decibels, "Colour follows decibels, 20 log10 of the magnitude");
  line.option_with("--colour-range,--color-range", "LOW:HIGH", set_range,
                   "The magnitudes, or decibels, of the darkest and the brightest colour")
      .shows_default("fitted");
  line.flag("--period-axis", request.picture.periods, "Periods in place of frequencies");
  line.group("Frequencies");
  line.option("--time-unit", "NAME", request.time_unit, "What --fs and --freqs count in, such as year")
      .shows_default("s, or as the file's times show");
  line.group("Options");
}

void report_written(const TransformResult& result, const TransformPaths& paths) {
  const TransformRecord& record = result.record;
  for (const std::string& note : record.row_notes) std::cerr << "note: " << note << '\n';
  for (const std::string& warning : mask_warnings(record))
    std::cerr << "warning: " << escape_controls(warning) << '\n';
  if (!paths.array.empty()) {
    std::vector<std::string> sizes;
    for (const std::int64_t size : record.shape()) sizes.push_back(std::to_string(size));
    const OutputKind output = record.reduction.output;
    std::cerr << "wrote " << quote(paths.array) << ": " << join(sizes, " x ")
              << (record.is_complex() ? " complex " : " ") << to_string(record.plan.precision)
              << (output == OutputKind::coefficients ? "" : " " + std::string(to_string(output)))
              << (result.record_path.empty() ? "" : ", described in " + quote(result.record_path)) << '\n';
  }
  if (!paths.picture.empty()) std::cerr << "wrote " << quote(paths.picture) << '\n';
}

void transform_and_report(const mpi::Communicator& world, const EngineInfo& engine,
                          const TransformRequest& request) {
  std::optional<Progress> progress;
  const TransformObserver observer{
      .note = [](const std::string& note) { std::cerr << "note: " << note << '\n'; },
      .progress =
          [&](std::int64_t done, std::int64_t total) {
            if (!progress) progress.emplace("transform", total);
            progress->update(done);
          }};
  const TransformResult result = run_transform(engine, request, observer, world);
  progress.reset();
  if (world.is_root()) report_written(result, request.paths);
}

}  // namespace

int transform_command(CommandLine& line) {
  TransformRequest request{.arguments = line.arguments()};
  std::string engine_name = "cpu";
  std::string precision = "f64";
  line.option("INPUT", "FILE", request.input,
              "The signal: CSV, text, NPY, WAV or FLAC; - reads standard input")
      .required();
  line.option("--out", "FILE", request.paths.array,
              "The result as NPY, one row a scale; - is standard output");
  line.option("--png", "FILE", request.paths.picture, "A scalogram, with or without --out");
  add_reduction_flags(line, request.reduction);
  line.option("--engine", "NAME", engine_name, "One that 'wavebench info' lists");
  line.option("--precision", "f32|f64", precision, "Of the arithmetic and the result");
  add_engine_flags(line, request.engine_options);
  line.flag("--no-sharing", request.private_signal,
            "Under mpiexec: a copy of the signal for each rank, not each node");
  add_signal_flags(line, request.signal_options);
  add_preparation_flags(line, request.preparation, request.signal_options);
  add_picture_flags(line, request);
  MaskFlags masks(line);  // NOLINT(misc-const-correctness): parsing changes it.
  line.footer(
      "Examples:\n"
      "  wavebench transform examples/nino3.csv --scales 1:128 --out out.npy\n"
      "  wavebench transform data.csv --column sst --masks exact --wavelet cmor1.5-1.0 \\\n"
      "      --detrend mean --scales log:3:64:100 --period-axis --png out.png\n"
      "  wavebench transform voice.wav --masks exact --norm scale --wavelet cmor1.5-1.0 \\\n"
      "      --freqs 50:4000:200 --db --png voice.png\n"
      "  wavebench transform epochs.npy --channel all --output power --hop 4 --out power.npy\n"
      "  mpiexec -n 8 wavebench transform long.npy --precision f32 --out out.npy");

  const auto body = [&](const mpi::Communicator& world) {
    require_same_arguments(world, line);
    const EngineInfo* engine = nullptr;
    world.agree([&] {
      line.parse();
      engine = &find_engine(engine_name);
      request.precision = parse_precision(precision);
      request.sample_rate = masks.sample_rate(std::nullopt);
      request.frequencies = masks.frequencies();
      request.spec = masks.spec();
      request.mask_file = masks.file();
      request.oversample = masks.oversample();
      if (!world.is_root()) return;
      check_request(*engine, request);  // An output that would replace the input is worse than its name.
      check_binary_output("--out", request.paths.array, "NPY");
      check_binary_output("--png", request.paths.picture, "PNG");
    });
    transform_and_report(world, *engine, request);
    return exit_ok;
  };
  const auto launch = mpi::find_launch();
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const bool is_alone = !launch || !launch->has_company() || std::ranges::any_of(line.arguments(), is_help);
  return is_alone ? body(mpi::Communicator()) : mpi::run_job(body);
}

}  // namespace wavebench
