#include "flags/gpu_flags.h"

#include "core/text.h"
#include "core/wording.h"
#include "flags/engine_flags.h"
#include "flags/number_lists.h"

namespace wavebench {

GpuFlags::GpuFlags(CommandLine& line) : line_(line) {
  const auto set = [this](const std::string& text) {
    const auto [name, values] = read_setting(text);
    for (const std::int64_t value : values) add_once(tuning_.values[name], value);
  };
  line.group("GPU engines");
  add_device_flag(line, options_);
  line.flag("--require-gpu", requires_gpu_, "Makes it an error to have no GPU, and not a skip");
  line.option_with("--set", "NAME=N,...", set, "Adds cases with these values of a setting; repeatable")
      .is_repeatable = true;
  line.flag("--sweep", tuning_.sweeps, "Adds cases that try each setting that 'wavebench info' lists");
  line.flag("--pinned-output", tuning_.pins_output, "Adds end-to-end cases whose output is pinned memory");
  line.group("Options");
}

std::vector<std::string> GpuFlags::arguments() const {
  std::vector<std::string> words;
  if (line_.given("--device"))
    words.emplace_back(options_.device == Device::host ? "--device=host" : "--device=gpu");
  if (requires_gpu_) words.emplace_back("--require-gpu");
  for (const auto& [name, values] : tuning_.values) {
    const auto text = [](std::int64_t value) { return std::to_string(value); };
    words.push_back("--set=" + name + "=" + join(texts_of(values, text), ","));
  }
  if (tuning_.sweeps) words.emplace_back("--sweep");
  if (tuning_.pins_output) words.emplace_back("--pinned-output");
  return words;
}

}  // namespace wavebench
