// Makes a bank on the device, and filters a signal that is already there. Without a GPU it uses the host
// layer.
#include <wavebench/wavebench.h>

#include <cstdio>

int main() {
  using namespace wavebench;
  const auto runtime = gpu::open_runtime({.device = gpu::why_no_gpu().empty() ? Device::gpu : Device::host});
  const auto stream = runtime->make_stream();  // Or borrow_stream, given a cudaStream_t.

  gpu::BankGenerator<float> masks(runtime, {.recipe = Recipe::exact, .scales = parse_scales("2,4,8")});
  masks.enqueue(*stream);
  stream->synchronize();

  constexpr std::int64_t samples = 1000;
  std::vector<float> impulse(samples);
  impulse[500] = 1;
  const auto signal = gpu::upload(runtime, impulse);
  const gpu::DeviceBuffer<float> output(runtime, 3 * samples);

  // A span is a device pointer and a size, so memory from cudaMalloc serves as well.
  const auto filter = gpu::plan_filter("gpu-fft", masks.bank(), samples);
  filter->enqueue({signal.span()}, {0, samples}, output.span(), samples, *stream);

  const std::vector<float> rows = gpu::download(output, *stream);
  for (std::int64_t row = 0; row < 3; ++row) std::printf("%.3f\n", rows[row * samples + 502]);
}
