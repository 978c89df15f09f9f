// main() of bench_conv, and of any program that registers an engine and links wavebench::bench_main.
#include <optional>

#include "bench/cpu/chosen_shapes.h"
#include "bench/harness/program.h"
#include "engines/engines.h"
#include "fft/real_fft.h"

namespace wavebench {
namespace {

class ConvProgram : public BenchmarkProgram {
 public:
  std::string description() const override {
    return "Times the convolution engines, and checks the output that it timed";
  }
  void declare_flags(CommandLine& line) override { shapes_.emplace(line); }
  std::vector<Case> cases(Suite suite) override {
    return conv_cases(engines_outside_bench_gpu(), chosen_shapes(shapes_.value()), suite);
  }
  std::vector<std::string> input_files() const override { return shapes_->input_files(); }
  void describe(Context& context) override { context["fftw_version"] = fft_library_version(); }

 private:
  std::optional<ShapeFlags> shapes_;
};

}  // namespace
}  // namespace wavebench

int main(int argc, char** argv) {
  wavebench::ConvProgram program;
  return wavebench::benchmark_main(argc, argv, program);
}
