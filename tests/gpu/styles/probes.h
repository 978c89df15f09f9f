// Small programs in plain CUDA, each of which tries one part of the language.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace wavebench {
enum class Device;
}

/// Returns what its kernels found.
using Probe = std::vector<double> (*)();

/// Each build of probes.cu adds its own.
std::map<std::string, Probe>& probes_for(wavebench::Device device);
