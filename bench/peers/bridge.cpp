// The C interface through which bridge.py plans, runs and checks an engine within the Python process.
// Each call returns a Status, and leaves the text of any other than `fine` in peers_message().
#include <numeric>
#include <string>

#include "bench/convolution/workloads.h"
#include "bench/harness/memory.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/engines.h"
#include "validate/output_check.h"

namespace wavebench {

/// A planned engine, and what it takes to plan it again.
struct PeerRunner {
  const EngineInfo& info;
  Plan plan;
  std::unique_ptr<Engine> engine;

  /// Calls `work` with the caller's buffers as spans of the plan's precision.
  template <class Work>
  void with_spans(const void* signal, void* output, const Work& work) const {
    const auto samples = static_cast<std::size_t>(plan.samples);
    const std::size_t values = samples * static_cast<std::size_t>(plan.bank.size() * plan.bank.components());
    with_precision(plan.precision, [&]<class T>(T) {
      work(std::span(static_cast<const T*>(signal), samples), std::span(static_cast<T*>(output), values));
    });
  }
};

namespace {

enum Status { fine, failed, refused };

/// `recipe` and `wavelet` are empty, and there are no scales, unless a recipe made the bank.
using ReceiveShape = void (*)(std::int64_t samples, const char* recipe, const char* wavelet,
                              const double* scales, std::int64_t masks, const std::int64_t* offsets,
                              const double* values, bool is_complex);

std::string message;

template <class Work>
Status guarded(const Work& work) {
  try {
    work();
    return fine;
  } catch (const std::exception& error) {
    message = error.what();
    const bool refusal = dynamic_cast<const InputError*>(&error) || dynamic_cast<const Unavailable*>(&error);
    return refusal ? refused : failed;
  }
}

void send(const Workload& workload, ReceiveShape receive) {
  const MaskBank bank = workload.bank();
  std::string recipe;
  std::string wavelet;
  std::vector<double> scales;
  if (workload.spec) {
    recipe = to_string(workload.spec->recipe);
    wavelet = workload.spec->wavelet.name();
    for (const Scale& scale : workload.spec->scales) scales.push_back(scale.value());
  }
  receive(workload.samples, recipe.c_str(), wavelet.c_str(), scales.data(), bank.size(),
          bank.offsets().data(), bank.values().data(), bank.is_complex());
}

}  // namespace

extern "C" {

const char* peers_message() { return message.c_str(); }

int peers_standard_shape(const char* name, ReceiveShape receive) {
  return guarded([&] {
    std::vector<std::string> names;
    for (const Workload& workload : standard_workloads()) {
      if (workload.name == name) return send(workload, receive);
      names.push_back(workload.name);
    }
    throw InputError("unknown workload " + quote(name) + ": use one of " + join(names, ", "));
  });
}

int peers_custom_shape(const char* recipe, const char* wavelet, const char* scales, ReceiveShape receive) {
  return guarded([&] {
    send(custom_workload(MaskSpec{parse_recipe(recipe), Wavelet(wavelet), parse_scales(scales)}), receive);
  });
}

int peers_require_memory(double bytes) {
  return guarded([&] { require_memory(bytes); });
}

int peers_open(const char* engine, const char* precision, int threads, std::int64_t samples,
               std::int64_t masks, const std::int64_t* lengths, const double* values, bool is_complex,
               PeerRunner** runner) {
  return guarded([&] {
    const EngineInfo& info = find_engine(engine);
    const std::int64_t count = std::reduce(lengths, lengths + masks) * (is_complex ? 2 : 1);
    const MaskBank bank({values, values + count}, {lengths, lengths + masks}, is_complex);
    const Plan plan{bank, samples, parse_precision(precision), {.threads = threads}};
    *runner = new PeerRunner{info, plan, info.plan(plan)};
  });
}

void peers_close(PeerRunner* runner) { delete runner; }

bool peers_uses_threads(const PeerRunner* runner) { return runner->info.uses_threads; }

int peers_run(PeerRunner* runner, const void* signal, void* output, bool plan_first) {
  return guarded([&] {
    if (plan_first) {
      runner->engine.reset();
      runner->engine = runner->info.plan(runner->plan);
    }
    runner->with_spans(signal, output, [&](auto x, auto y) { runner->engine->run(x, y); });
  });
}

int peers_check(const PeerRunner* runner, const void* signal, void* output, double* error_ratio) {
  return guarded([&] {
    runner->with_spans(signal, output, [&](auto x, auto y) {
      const CheckResult result = check_output(runner->plan.bank, x, y, {.zero_mean_noise = true});
      if (!result.passed()) throw Error("wrong output: " + describe(result));
      *error_ratio = result.error_ratio;
    });
  });
}
}

}  // namespace wavebench
