#pragma once

#include "core/engine.h"
#include "flags/command_line.h"

namespace wavebench {

void add_device_flag(CommandLine& line, EngineOptions& options, std::string_view default_device = "gpu");

/// Declares --threads, --variant, --device and --set. The texts say in --help what leaving each out means.
void add_engine_flags(CommandLine& line, EngineOptions& options, std::string_view default_threads = "all",
                      std::string_view default_variant = "the best", std::string_view default_device = "gpu");

}  // namespace wavebench
