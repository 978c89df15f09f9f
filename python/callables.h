// A Python function as an engine and as a measurement. The function only ever sees arrays that Python owns,
// so it may keep them. All of this may be called without the GIL.
#pragma once

#include <memory>
#include <string>

#include "bench/convolution/workloads.h"
#include "bench/harness/case.h"
#include "core/registry.h"
#include "python/module.h"

namespace wavebench::python {

struct Callable {
  std::string name;
  /// Makes a wavebench._trial.Trial from a bank, a length and a precision. The caller keeps it alive.
  nb::handle make_trial;
  bool cost_per_tap = false;
  bool is_peer = false;
  bool has_own_check = false;
  int threads = 0;  ///< What its author says that it uses. 0: not known.
};

EngineInfo engine_of(const Callable& callable);

std::unique_ptr<Measurement> measure_callable(const Callable& callable, const Workload& workload,
                                              Precision precision);

/// The suites take any exception for a failed case. So one that must end them, such as KeyboardInterrupt, is
/// kept for this thread by the first of these, which is called in its catch block and throws an Error. The
/// second throws what was kept, if anything.
[[noreturn]] void keep_interruption();
void rethrow_interruption();

}  // namespace wavebench::python
