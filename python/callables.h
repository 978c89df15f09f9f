// A Python function as an engine and as a measurement. The function only ever sees arrays that Python owns, so
// it may keep them. All of this may be called without the GIL.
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

/// The suites take any exception for a failed case. This throws one that must end them, such as
/// KeyboardInterrupt, if a callable on this thread has raised it.
void rethrow_interruption();

}  // namespace wavebench::python
