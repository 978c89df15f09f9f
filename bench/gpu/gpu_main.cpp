// main() of bench_gpu, and of any program that registers a GPU engine and links wavebench::bench_gpu_main.
#include <optional>

#include "bench/cpu/chosen_shapes.h"
#include "bench/gpu/gpu_cases.h"
#include "bench/harness/program.h"
#include "gpu/runtime.h"

namespace wavebench::gpu {
namespace {

class GpuProgram : public BenchmarkProgram {
 public:
  std::string description() const override {
    return "Times the GPU engines, and checks the output that it timed";
  }

  void declare_flags(CommandLine& line) override {
    flags_.emplace(line);
    line.flag("--profile", profile_, "Runs one case once, for ncu or nsys: it is checked, and not timed");
    shapes_.emplace(line);
  }

  std::vector<Case> cases(Suite /*suite*/) override {
    if (flags_->requires_gpu()) {
      if (flags_->options().device == Device::host)
        throw InputError("--require-gpu cannot go with --device host");
      if (const std::string why = why_no_gpu(); !why.empty()) throw InputError("--require-gpu: " + why);
    }
    return gpu_cases(chosen_shapes(shapes_.value()), flags_->options(), flags_->tuning(), profile_);
  }

  std::vector<std::string> input_files() const override { return shapes_->input_files(); }
  void describe(Context& context) override { describe_gpu(context, flags_->options()); }
  bool profiles() const override { return profile_; }

 private:
  bool profile_ = false;
  std::optional<GpuFlags> flags_;
  std::optional<ShapeFlags> shapes_;
};

}  // namespace
}  // namespace wavebench::gpu

int main(int argc, char** argv) {
  wavebench::gpu::GpuProgram program;
  return wavebench::benchmark_main(argc, argv, program);
}
