#include <algorithm>
#include <iomanip>
#include <iostream>

#include "bench/harness/context.h"
#include "cli/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "engines/engines.h"
#include "gpu/cuda/cuda_build.h"
#include "mpi/job.h"

namespace wavebench {
namespace {

void print_row(const std::string& label, const std::string& text) {
  std::cout << "  " << std::left << std::setw(18) << label << ' ' << text << '\n';
}

/// Plans the smallest job, since only that shows whether an engine's device is there.
void print_engine(const EngineInfo& engine) {
  print_row(engine.name, engine.description);
  try {
    engine.plan({.bank = MaskBank::from_real({{1.0}}), .samples = 1, .precision = Precision::f32});
    const auto variants = engine.variants ? engine.variants({}) : std::vector<std::string>{};
    if (!variants.empty()) print_row("", "variants, best first: " + join(variants, ", "));
  } catch (const Unavailable& reason) {
    print_row("", std::string("unavailable: ") + reason.what());
  } catch (const Error& error) {
    print_row("", std::string("failed to plan: ") + error.what());
  }
  const auto on_host = engine.uses_gpu && engine.variants ? engine.variants({.device = Device::host})
                                                          : std::vector<std::string>{};
  if (!on_host.empty()) print_row("", "variants with --device host: " + join(on_host, ", "));
}

/// Each setting once, with the engines that declare it alike.
void print_settings() {
  std::vector<std::pair<SettingInfo, std::vector<std::string>>> settings;
  for (const EngineInfo& engine : all_engines()) {
    for (const SettingInfo& setting : engine.settings) {
      auto known = std::ranges::find_if(settings, [&](const auto& item) { return item.first == setting; });
      if (known == settings.end()) known = settings.insert(known, {setting, {}});
      known->second.push_back(engine.name);
    }
  }
  for (const auto& [setting, engines] : settings) {
    const auto swept = texts_of(setting.swept_values(), [](auto value) { return std::to_string(value); });
    print_row(setting.name,
              join(engines, ", ") + (setting.description.empty() ? "" : ": ") + setting.description);
    print_row("", "default " + std::to_string(setting.default_value) + "; takes " + setting.allowed_text() +
                      (swept.empty() ? "" : "; --sweep tries " + join(swept, ", ")));
  }
}

void print_gpu() {
  const std::string toolkit = gpu::cuda::toolkit_version();
  print_row("cuda_version", toolkit.empty() ? "none" : toolkit);
  try {
    const gpu::DeviceProperties device = gpu::open_runtime()->properties();
    print_row("gpu", device.name + ", sm_" + std::to_string(device.architecture) + ", " +
                         std::to_string(device.memory_bytes >> 20) + " MiB");
  } catch (const Unavailable& reason) {
    print_row("gpu", reason.what());
  }
}

}  // namespace

int info_command(CommandLine& line) {
  line.parse();
  std::cout << "wavebench " WAVEBENCH_VERSION "\n\nThis machine and build:\n";
  const Context context = machine_context();
  for (const char* key : {"cpu", "num_cpus", "threads", "vector_target", "system", "commit", "compiler",
                          "build_type", "benchmark_version", "highway_version"}) {
    print_row(key, context_text(context, key));
  }
  print_row("mpi_library", mpi::library_version().empty() ? "none" : mpi::library_version());
  print_gpu();
  std::cout << "\nEngines:\n";
  for (const EngineInfo& engine : all_engines()) print_engine(engine);
  std::cout << "\nSettings, for --set NAME=N:\n";
  print_settings();
  return exit_ok;
}

}  // namespace wavebench
