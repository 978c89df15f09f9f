// A benchmark of work that is no convolution: a running sum. docs/benchmarks.md shows how to run it.
#include <wavebench/bench/program.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace {

class RunningSum : public wavebench::Measurement {
 public:
  explicit RunningSum(std::size_t count) : terms_(count), sums_(count) {}

  double run(std::int64_t iterations) override {
    return wavebench::time_calls(iterations,
                                 [&] { std::inclusive_scan(terms_.begin(), terms_.end(), sums_.begin()); });
  }

  void arm() override {
    std::ranges::generate(terms_, std::ref(random_));
    std::ranges::fill(sums_, 0);
  }

  wavebench::Findings check() override {
    std::uint64_t expected = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      expected += terms_[i];
      if (sums_[i] != expected) throw wavebench::WrongResult("sum " + std::to_string(i) + " is wrong");
    }
    return {.items = static_cast<double>(terms_.size()), .labels = {{"item", "term"}}};
  }

 private:
  std::mt19937_64 random_{std::random_device{}()};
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
