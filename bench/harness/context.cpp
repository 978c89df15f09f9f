#include "bench/harness/context.h"

#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>

#include "bench/harness/build_info.h"
#include "bench/harness/limit_kernels.h"
#include "core/text.h"
#include "system/threads.h"

namespace wavebench {
namespace {

std::string cpu_model(const utsname& system) {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return system.machine;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &fields));
  return text.data();
}

}  // namespace

Context machine_context() {
  utsname system{};
  uname(&system);
  return {{"date", utc_now()},
          {"host_name", system.nodename},
          {"system", std::string(system.sysname) + " " + system.release + " " + system.machine},
          {"cpu", cpu_model(system)},
          {"num_cpus", usable_cpus()},
          {"vector_target", limit_vector_target()},
          {"threads", thread_count(0)},
          {"thread_binding", thread_binding()},
          {"ranks", 1},
          {"nodes", 1},
          {"gpu", "none"},
          {"wavebench_version", build_info::version()},
          {"commit", build_info::commit()},
          {"compiler", build_info::compiler()},
          {"compiler_flags", std::string(trim(build_info::flags()))},
          {"build_type", build_info::build_type()},
          {"benchmark_version", build_info::benchmark_version()},
          {"highway_version", build_info::highway_version()}};
}

}  // namespace wavebench
