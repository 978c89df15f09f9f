#include "core/run_checks.h"

#include <functional>
#include <memory>
#include <string>

#include "core/error.h"

namespace wavebench {

void check_hop(std::int64_t hop) {
  if (hop < 1) throw InputError("the hop must be 1 or more, not " + std::to_string(hop));
}

void check_plan(const Plan& plan, Precision implemented) {
  using std::to_string;
  // Above any machine's cores, and below where thread creation fails inside OpenMP, which cannot report it.
  constexpr int max_threads = 4096;
  if (plan.samples < 1) throw InputError("the signal is empty: it needs at least one sample");
  if (plan.precision != implemented) {
    throw InputError("an " + std::string(to_string(implemented)) + " engine was given a plan for " +
                     std::string(to_string(plan.precision)));
  }
  if (plan.options.threads < 0 || plan.options.threads > max_threads) {
    throw InputError("cannot use " + to_string(plan.options.threads) + " threads: give 1 to " +
                     to_string(max_threads) + ", or 0 for all cores");
  }
  plan.bank.check_fits(plan.precision);
}

void check_precision(const Plan& plan, Precision given) {
  if (plan.precision == given) return;
  throw InputError("the engine was planned for " + std::string(to_string(plan.precision)) + " and given " +
                   std::string(to_string(given)) + " buffers");
}

void check_rows_fit(std::int64_t rows, std::int64_t row_values, std::int64_t output_size,
                    std::int64_t row_stride) {
  using std::to_string;
  if (row_stride < row_values) {
    throw InputError("a row stride of " + to_string(row_stride) + " is less than a row's " +
                     to_string(row_values) + " values");
  }
  if (output_size < row_values || (output_size - row_values) / row_stride < rows - 1) {
    throw InputError("an output of " + to_string(output_size) + " values is too small for " +
                     to_string(rows) + " rows of " + to_string(row_values) + " at a stride of " +
                     to_string(row_stride));
  }
}

void check_apart(std::span<const std::byte> signal, std::span<const std::byte> output) {
  const std::less<const std::byte*> before;
  if (before(signal.data(), std::to_address(output.end())) &&
      before(output.data(), std::to_address(signal.end()))) {
    throw InputError("the output overlaps the signal: give it a buffer of its own");
  }
}

}  // namespace wavebench
