#include "bench/harness/profile_run.h"

#include <iostream>

#include "core/text.h"
#include "system/exit_status.h"

namespace wavebench {

int profile_only_case(const std::vector<Case>& cases, const std::string& program) {
  if (cases.size() != 1) {
    for (const Case& item : cases) std::cerr << escape_controls(item.name) << '\n';
    throw InputError("--profile runs one case, and the " + std::to_string(cases.size()) +
                     " above were chosen: name one with --case");
  }
  const Case& item = cases.front();
  try {
    if (!item.skip_reason.empty()) throw Unavailable(item.skip_reason);
    const std::unique_ptr<Measurement> measurement = item.prepare();
    measurement->run(1);
    measurement->check();
  } catch (const Unavailable& reason) {
    throw Unavailable("cannot profile " + item.name + ": " + reason.what());
  } catch (const std::exception& error) {
    std::cerr << program << ": " << escape_controls(item.name + " failed: " + error.what()) << '\n';
    return exit_failed;
  }
  std::cout << escape_controls(item.name)
            << " ran once, and its output is right. --profile reports no time.\n";
  return exit_ok;
}

}  // namespace wavebench
