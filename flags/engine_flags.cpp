#include "flags/engine_flags.h"

#include "core/error.h"
#include "core/text.h"
#include "flags/number_lists.h"

namespace wavebench {

void add_engine_flags(CommandLine& line, EngineOptions& options, std::string_view default_threads,
                      std::string_view default_variant, std::string_view default_device) {
  line.option("--threads", "N", options.threads, "CPU threads").shows_default(default_threads);
  line.option("--variant", "NAME", options.variant, "A code path that 'wavebench info' lists")
      .shows_default(default_variant);
  add_device_flag(line, options, default_device);
  const auto set = [&options](const std::string& text) {
    const auto [name, values] = read_setting(text);
    if (values.size() > 1) throw InputError("--set " + name + " takes one value here: lists are for 'run'");
    options.settings[name] = values.front();
  };
  line.option_with("--set", "NAME=N", set, "A setting that 'wavebench info' lists; may be repeated")
      .is_repeatable = true;
}

void add_device_flag(CommandLine& line, EngineOptions& options, std::string_view default_device) {
  const auto set_device = [&options](const std::string& text) {
    if (text != "gpu" && text != "host")
      throw InputError("unknown device " + quote(text) + ": use gpu or host");
    options.device = text == "gpu" ? Device::gpu : Device::host;
  };
  line.option_with("--device", "gpu|host", set_device, "Where a GPU engine runs its kernels")
      .shows_default(default_device);
}

}  // namespace wavebench
