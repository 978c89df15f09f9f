// bench_conv, except that the case named by PLANTED_CASE really does its work PLANTED_PERCENT more often. If
// PLANTED_EVENLY is set, every call instead keeps the processor busy for so much longer.
#include <chrono>
#include <cstdlib>
#include <optional>

#include "bench/cpu/chosen_shapes.h"
#include "bench/harness/program.h"
#include "core/text.h"
#include "engines/engines.h"

namespace wavebench {
namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

class Wasteful : public Measurement {
 public:
  Wasteful(std::unique_ptr<Measurement> honest, double share) : honest_(std::move(honest)), share_(share) {}

  double run(std::int64_t iterations) override {
    return is_even_ ? run_longer(iterations) : run_more_often(iterations);
  }
  void arm() override { honest_->arm(); }
  Findings check() override { return honest_->check(); }
  Overhead overhead() const override { return honest_->overhead(); }

 private:
  double run_longer(std::int64_t iterations) {
    const double seconds = honest_->run(iterations);
    const auto start = std::chrono::steady_clock::now();
    double busy = 0;
    while (busy < share_ * seconds)
      busy = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return seconds + busy;
  }

  double run_more_often(std::int64_t iterations) {
    owed_ += share_ * static_cast<double>(iterations);
    const auto extra = static_cast<std::int64_t>(owed_);
    owed_ -= static_cast<double>(extra);
    return honest_->run(iterations + extra);
  }

  bool is_even_ = !setting("PLANTED_EVENLY").empty();
  std::unique_ptr<Measurement> honest_;
  double share_;
  double owed_ =
      0.5;  // The part of an extra iteration that is carried on. From a half, the total is rounded.
};

class PlantedProgram : public BenchmarkProgram {
 public:
  std::string description() const override { return "bench_conv with extra work in one case"; }
  void declare_flags(CommandLine& line) override { shapes_.emplace(line); }

  std::vector<Case> cases(Suite suite) override {
    std::vector<Case> cases = conv_cases(engines_outside_bench_gpu(), chosen_shapes(shapes_.value()), suite);
    const double share = parse_number(setting("PLANTED_PERCENT")).value_or(0) / 100;
    for (Case& item : cases) {
      if (item.name != setting("PLANTED_CASE")) continue;
      item.prepare = [honest = item.prepare, share] { return std::make_unique<Wasteful>(honest(), share); };
    }
    return cases;
  }

 private:
  std::optional<ShapeFlags> shapes_;
};

}  // namespace
}  // namespace wavebench

int main(int argc, char** argv) {
  wavebench::PlantedProgram program;
  return wavebench::benchmark_main(argc, argv, program);
}
