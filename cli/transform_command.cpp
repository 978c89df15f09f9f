#include "cli/transform_command.h"

#include <algorithm>
#include <iostream>

#include "cli/mpi_transform.h"
#include "cli/transform_request.h"
#include "core/signal.h"
#include "core/text.h"
#include "mpi/job.h"
#include "system/progress.h"
#include "transform/tiled_transform.h"

namespace wavebench {
namespace {

template <Real T>
void write_transform(const EngineInfo& engine, TransformRequest& request, TransformFiles& files) {
  const Plan& plan = request.record.plan;
  const std::vector<T> signal = checked_signal<T>(request.signal);
  request.signal = std::vector<double>();  // The tiles can use that memory.

  TransformSink<T> sink(files, request.record);
  Progress progress("transform", plan.bank.size() * plan.samples);
  std::int64_t done = 0;
  transform_in_tiles<T>(engine, plan, signal,
                        [&](std::int64_t mask, SampleRange range, std::span<const T> values) {
                          sink.add(mask, range, values);
                          progress.update(done += range.size());
                        });
  sink.commit();
}

void report_written(const TransformRecord& record, const TransformPaths& paths, const TransformFiles& files) {
  for (const auto& warning : {record.aliasing_warning(), record.comb_warning()}) {
    if (warning) std::cerr << "warning: " << *warning << '\n';
  }
  if (!paths.array.empty()) {
    const MaskBank& bank = record.plan.bank;
    std::cerr << "wrote " << quote(paths.array) << ": " << bank.size() << " x " << record.columns()
              << (bank.is_complex() ? " complex " : " ") << to_string(record.plan.precision)
              << (files.record_path().empty() ? "" : ", described in " + quote(files.record_path())) << '\n';
  }
  if (!paths.picture.empty()) std::cerr << "wrote " << quote(paths.picture) << '\n';
}

int transform_here(CommandLine& line, const TransformFlags& flags) {
  line.parse();
  flags.check();

  TransformFiles files(flags.paths());
  TransformRequest request = flags.load();
  with_precision(request.record.plan.precision,
                 [&]<Real T>(T) { write_transform<T>(flags.engine(), request, files); });
  report_written(request.record, flags.paths(), files);
  return exit_ok;
}

}  // namespace

int transform_command(CommandLine& line) {
  TransformFlags flags(line);  // NOLINT(misc-const-correctness): parsing changes it.
  line.footer(
      "Examples:\n"
      "  wavebench transform examples/nino3.csv --scales 1:128 --out out.npy\n"
      "  wavebench transform data.csv --column sst --masks exact --wavelet cmor1.5-1.0 \\\n"
      "      --scales log:3:64:100 --out out.npy\n"
      "  wavebench transform voice.wav --masks exact --norm scale --wavelet cmor1.5-1.0 \\\n"
      "      --freqs 50:4000:200 --png voice.png\n"
      "  mpiexec -n 8 wavebench transform long.npy --precision f32 --out out.npy");
  const auto launch = mpi::find_launch();
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (!launch || !launch->has_company() || std::ranges::any_of(line.arguments(), is_help)) {
    return transform_here(line, flags);
  }
  return mpi::run_job([&](const mpi::Communicator& world) {
    if (world.size() == 1) return transform_here(line, flags);
    transform_on_ranks(world, line, flags, [&](const TransformRecord& record, const TransformFiles& files) {
      report_written(record, flags.paths(), files);
    });
    return exit_ok;
  });
}

}  // namespace wavebench
