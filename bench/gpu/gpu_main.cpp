#include <optional>

#include "bench/gpu/gpu_cases.h"
#include "bench/harness/program.h"
#include "flags/engine_flags.h"
#include "gpu/runtime.h"

namespace wavebench::gpu {
namespace {

class GpuProgram : public BenchmarkProgram {
 public:
  std::string description() const override {
    return "Times the GPU engines, and checks the output that it timed";
  }

  void declare_flags(CommandLine& line) override {
    add_device_flag(line, options_);
    line.flag("--require-gpu", require_gpu_, "Makes it an error to have no GPU, and not a skip");
    shapes_.emplace(line);
  }

  std::vector<Case> cases(Suite /*suite*/) override {
    if (require_gpu_) {
      if (options_.device == Device::host) throw InputError("--require-gpu cannot go with --device host");
      if (const std::string why = why_no_gpu(); !why.empty()) throw InputError("--require-gpu: " + why);
    }
    return gpu_cases(shapes_.value(), options_);
  }

  std::vector<std::string> input_files() const override { return shapes_->input_files(); }
  void describe(Context& context) override { describe_gpu(context, options_); }

 private:
  EngineOptions options_;
  bool require_gpu_ = false;
  std::optional<ShapeFlags> shapes_;
};

}  // namespace
}  // namespace wavebench::gpu

int main(int argc, char** argv) {
  wavebench::gpu::GpuProgram program;
  return wavebench::benchmark_main(argc, argv, program);
}
