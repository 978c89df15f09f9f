// A benchmark of work that is no convolution: a running sum. docs/benchmarks.md shows how to run it.
#include <wavebench/bench/checked_calls.h>
#include <wavebench/bench/program.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace {

class RunningSum : public wavebench::CheckedCalls {
 public:
  explicit RunningSum(std::size_t count) : terms_(count), sums_(count) {}

 private:
  void renew(const wavebench::Call& call) override {
    std::ranges::generate(terms_, std::mt19937_64(call.seed));
    if (call.fill) std::ranges::fill(sums_, *call.fill);
  }

  double call() override {
    return wavebench::time_calls(1,
                                 [&] { std::inclusive_scan(terms_.begin(), terms_.end(), sums_.begin()); });
  }

  // It follows every call. Where that takes too long, override passes_spot_check() as well.
  wavebench::Findings check_all() override {
    std::uint64_t expected = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      expected += terms_[i];
      if (sums_[i] != expected) throw wavebench::WrongResult("sum " + std::to_string(i) + " is wrong");
    }
    return {.items = static_cast<double>(terms_.size()), .labels = {{"item", "term"}}};
  }

  std::vector<std::uint64_t> terms_;
  std::vector<std::uint64_t> sums_;
};

class Program : public wavebench::BenchmarkProgram {
 public:
  std::string description() const override { return "Times a running sum"; }

  std::vector<wavebench::Case> cases(wavebench::Suite /*suite*/) override {
    return {{.name = "running_sum/small",
             .prepare = [] { return std::make_unique<RunningSum>(4096); },
             .quick = true},
            {.name = "running_sum/large", .prepare = [] { return std::make_unique<RunningSum>(1 << 24); }}};
  }
};

}  // namespace

int main(int argc, char** argv) {
  Program program;
  return wavebench::benchmark_main(argc, argv, program);
}
