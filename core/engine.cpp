#include "core/engine.h"

#include <iterator>

#include "core/error.h"
#include "core/run_checks.h"

namespace wavebench {
namespace {

using std::to_string;

template <Real T>
void run_checked(Engine& engine, std::span<const T> signal, SampleRange range, std::span<T> output,
                 std::int64_t row_stride) {
  const Plan& plan = engine.plan();
  check_precision(plan, precision_of<T>);
  if (std::ssize(signal) != plan.samples) {
    throw InputError("the engine was planned for " + to_string(plan.samples) + " samples and given " +
                     to_string(signal.size()));
  }
  check_output_layout(plan.bank, plan.samples, range, std::ssize(output), row_stride);
  if (range.size() == 0) return;
  const std::int64_t extent = (plan.bank.size() - 1) * row_stride + range.size() * plan.bank.components();
  check_apart(std::as_bytes(signal), std::as_bytes(output.first(static_cast<std::size_t>(extent))));
  // Only EngineOf can construct an Engine, and its constructor ties T to the plan's precision.
  static_cast<EngineOf<T>&>(engine).compute({signal, range, output.data(), row_stride});
}

}  // namespace

void check_output_layout(const MaskBank& bank, std::int64_t samples, SampleRange range,
                         std::int64_t output_size, std::int64_t row_stride) {
  if (range.begin < 0 || range.end < range.begin || range.end > samples) {
    throw InputError("the range " + to_string(range.begin) + ".." + to_string(range.end) +
                     " is not within the signal's " + to_string(samples) + " samples");
  }
  if (range.size() == 0) return;
  check_rows_fit(bank.size(), range.size() * bank.components(), output_size, row_stride);
}

Engine::Engine(Plan plan, Precision implemented) : plan_(std::move(plan)) { check_plan(plan_, implemented); }

void Engine::run(std::span<const float> signal, SampleRange range, std::span<float> output,
                 std::int64_t row_stride) {
  run_checked(*this, signal, range, output, row_stride);
}

void Engine::run(std::span<const double> signal, SampleRange range, std::span<double> output,
                 std::int64_t row_stride) {
  run_checked(*this, signal, range, output, row_stride);
}

void Engine::run(std::span<const float> signal, std::span<float> output) {
  run(signal, {0, plan_.samples}, output, plan_.samples * plan_.bank.components());
}

void Engine::run(std::span<const double> signal, std::span<double> output) {
  run(signal, {0, plan_.samples}, output, plan_.samples * plan_.bank.components());
}

}  // namespace wavebench
