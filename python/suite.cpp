// The conformance suite and the benchmarks, for callables and built-in engines alike.
#include <algorithm>

#include "bench/cpu/conv_cases.h"
#include "bench/gpu/gpu_cases.h"
#include "bench/harness/case_launch.h"
#include "bench/harness/checked_calls.h"
#include "bench/harness/context.h"
#include "bench/harness/seed.h"
#include "engines/engines.h"
#include "fft/real_fft.h"
#include "python/callables.h"
#include "results/result_json.h"
#include "results/terminal_table.h"
#include "system/output_file.h"
#include "validate/conformance_cases.h"
#include "validate/conformance_text.h"
#include "validate/validation_json.h"

namespace wavebench::python {
namespace {

/// A callable, or the name of a built-in engine.
using Subject = std::variant<Callable, std::string>;

EngineInfo engine_for(const Subject& subject) {
  const auto* callable = std::get_if<Callable>(&subject);
  return callable != nullptr ? engine_of(*callable) : find_engine(std::get<std::string>(subject));
}

/// Returns the text for people, and that of a validation file.
std::pair<std::string, std::string> validate(const Subject& subject,
                                             const std::vector<std::string>& precisions,
                                             const std::string& case_filter, std::uint64_t seed, bool on_host,
                                             const nb::callable& repeat) {
  ConformanceOptions options{.engine = {.device = on_host ? Device::host : Device::gpu},
                             .precisions = {},
                             .seed = seed,
                             .case_filter = case_filter,
                             .has_whole_rows = std::holds_alternative<Callable>(subject)};
  for (const std::string& precision : precisions) options.precisions.push_back(parse_precision(precision));
  options.progress = [watch = signal_watch()](const std::string&, std::int64_t, std::int64_t) {
    rethrow_interruption();
    watch();
  };
  std::vector<ConformanceResult> results;
  {
    const nb::gil_scoped_release unlocked;
    results = run_conformance(engine_for(subject), options);
  }
  rethrow_interruption();
  std::string text = align_columns(conformance_table(results));
  for (ConformanceResult& result : results) {
    for (CaseNote& note : result.left_out) note.reason = in_python_terms(note.reason);
    text += conformance_reasons(result, [&](const CaseNote& failure) {
      return nb::cast<std::string>(repeat(failure.name, std::string(to_string(result.precision))));
    });
  }
  return {text, validation_json(results, options)};
}

std::vector<std::string> conformance_names() {
  std::vector<std::string> names;
  for (const ConformanceCase& item : conformance_cases(Precision::f64, 0)) names.push_back(item.name);
  return names;
}

/// The `conv/` cases of the subjects, under the names that `wavebench run` gives them, and their floors.
std::vector<Case> benchmark_cases(const std::vector<Subject>& subjects, const Workload& workload,
                                  const std::string& precision_name, int threads) {
  const Precision precision = parse_precision(precision_name);
  first_seed();  // A bad one is the caller's fault, and not every case's failure.
  const Shapes shapes{.workloads = {workload}, .threads = {threads}};
  std::vector<Case> cases;
  const auto take = [&](const std::vector<Case>& offered, const std::string& kind, const std::string& name) {
    for (const Case& item : offered) {
      const CaseId id = CaseId::parse(item.name);
      const bool is_wanted = id.kind == kind && id.subject == name && id.precision == precision_name;
      if (is_wanted && std::ranges::count(cases, item.name, &Case::name) == 0) cases.push_back(item);
    }
  };
  const std::vector<Case> on_cpu = conv_cases(engines_outside_bench_gpu(), shapes, Suite::full);
  take(on_cpu, "limit", "write");
  for (const Subject& subject : subjects) {
    const EngineInfo engine = engine_for(subject);
    if (const auto* callable = std::get_if<Callable>(&subject)) {
      take(conv_cases({engine}, shapes, Suite::full), "conv", engine.name);
      cases.back().prepare = [=, own = *callable] { return measure_callable(own, workload, precision); };
    } else if (engine.uses_gpu) {
      const std::vector<Case> on_gpu = gpu::gpu_cases(shapes, {});
      take(on_gpu, "limit", "gpu-write");
      take(on_gpu, "conv", engine.name);
    } else {
      take(on_cpu, "conv", engine.name);
    }
  }
  return cases;
}

void start_results(ResultFile* results) {
  new (results) ResultFile{.context = machine_context()};
  results->context["fftw_version"] = fft_library_version();
}

nb::dict times_by_case(const ResultFile& results) {
  nb::dict times;
  for (const Entry& entry : results.benchmarks)
    times.attr("setdefault")(entry.name, nb::list()).attr("append")(entry.real_seconds);
  return times;
}

nb::dict reasons_by_case(const std::vector<UntimedCase>& cases) {
  nb::dict reasons;
  for (const UntimedCase& item : cases) reasons[item.name.c_str()] = item.reason;
  return reasons;
}

/// Lets Ctrl-C end a round of built-in work, in which no Python runs.
class SignalObserver final : public CallObserver {
  void before_call(const Call& /*call*/) override {
    try {
      watch_();
    } catch (const nb::python_error&) {
      keep_interruption();
    }
  }

  std::function<void()> watch_ = signal_watch();
};

void launch(ResultFile& results, Case item, double min_seconds, std::int64_t number) {
  item.prepare = [prepare = item.prepare] {
    std::unique_ptr<Measurement> measurement = prepare();
    dynamic_cast<CheckedCalls&>(*measurement).add_observer(std::make_unique<SignalObserver>());
    return measurement;
  };
  {
    const nb::gil_scoped_release unlocked;
    launch_case(item, min_seconds, number, results);
    const bool has_gpu_time =
        results.has_time(item.name) && results.gpu_engines.contains(CaseId::parse(item.name).subject);
    if (has_gpu_time && context_text(results.context, "gpu") == "none")
      gpu::describe_gpu(results.context, {});
  }
  rethrow_interruption();
}

/// Adds other cases, each with the launches that it has.
void extend(ResultFile& results, ResultFile other) {
  const std::vector<Entry> entries = std::exchange(other.benchmarks, {});
  for (const Entry& entry : entries) {
    if (results.has_time(entry.name) || results.has_reason(entry.name))
      throw InputError("both results have the case " + quote(entry.name));
  }
  results.merge(other, 0);
  results.benchmarks.insert(results.benchmarks.end(), entries.begin(), entries.end());
}

}  // namespace

void bind_suite(nb::module_& module) {
  nb::class_<Callable>(module, "Callable")
      .def(
          "__init__",
          [](Callable* to, const std::string& name, nb::handle make_trial, bool cost_per_tap, bool is_peer,
             bool has_own_check, int threads) {
            check_registration(name, true);
            if (std::ranges::count(all_engines(), name, &EngineInfo::name) > 0) refuse_repeated_name(name);
            new (to) Callable{name, make_trial, cost_per_tap, is_peer, has_own_check, threads};
          },
          nb::keep_alive<1, 3>());
  module.def("validate", validate);
  module.def("conformance_names", conformance_names);

  nb::class_<Case>(module, "Case").def_ro("name", &Case::name);
  module.def("benchmark_cases", benchmark_cases);
  nb::class_<ResultFile>(module, "Results")
      .def("__init__", start_results)
      .def("launch", launch)
      .def("describe",
           [](ResultFile& results, const std::map<std::string, std::string>& context) {
             results.context.insert(context.begin(), context.end());
           })
      .def_static("parse", [](const std::string& text) { return parse_result_file(text, "the results"); })
      .def("extend", extend)
      .def("launches", times_by_case)
      .def("failed", [](const ResultFile& results) { return reasons_by_case(results.failed); })
      .def("skipped", [](const ResultFile& results) { return reasons_by_case(results.skipped); })
      .def("json", [](const ResultFile& results) { return to_json(results); })
      .def("table", result_table);

  // Paths are bytes, as the system has them.
  module.def("check_writable", [](const nb::bytes& path) { check_writable({path.c_str(), path.size()}); });
  module.def("write_file", [](const nb::bytes& path, const std::string& text) {
    write_file({path.c_str(), path.size()}, text);
  });
}

}  // namespace wavebench::python
