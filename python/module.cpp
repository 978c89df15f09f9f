// wavebench._core: its errors, and what it needs to live in somebody else's process.
#include "python/module.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>

#include "bench/harness/build_info.h"
#include "core/error.h"
#include "engines/engines.h"

namespace wavebench::python {
namespace {

void raise_in_python(const std::exception_ptr& thrown, void* unavailable) {
  const auto set = [](PyObject* type, const Error& error) {
    const std::string text = in_python_terms(error.what());
    const nb::object message = nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    PyErr_SetObject(type, message.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set(PyExc_ValueError, error);
  } catch (const Unavailable& error) {
    set(static_cast<PyObject*>(unavailable), error);
  } catch (const Error& error) {
    set(PyExc_RuntimeError, error);
  }
}

}  // namespace

std::string in_python_terms(std::string message) {
  static const std::map<std::string, std::string> renamed{
      {"masks", "recipe"}, {"freqs", "frequencies"}, {"set", "settings"}};
  for (std::size_t at = 0; (at = message.find("--", at)) != std::string::npos; ++at) {
    if (at > 0 && message[at - 1] != ' ') continue;
    const std::size_t size = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at) - at;
    std::string name = message.substr(at, size).substr(2);
    std::ranges::replace(name, '-', '_');
    message.replace(at, size, renamed.contains(name) ? renamed.at(name) : name);
  }
  return message;
}

std::function<void()> signal_watch() {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval(50);
  return [due = Clock::now() + interval]() mutable {
    if (Clock::now() < due) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    due = Clock::now() + interval;
  };
}

}  // namespace wavebench::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own signature.
  using namespace wavebench::python;
  // GCC's OpenMP keeps a team for each thread. A forked child has none of those threads and would wait for
  // them for ever, so the team of the thread that forks is disbanded first. It forms again when it is needed.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
  // A program may well end while a global, a traceback or a daemon thread holds a plan.
  nb::set_leak_warnings(false);

  nb::object unavailable = nb::module_::import_("wavebench._errors").attr("Unavailable");
  nb::register_exception_translator(raise_in_python, unavailable.release().ptr());

  module.attr("version") = wavebench::build_info::version();
  module.def("engines", [] {
    nb::dict engines;
    for (const wavebench::EngineInfo& engine : wavebench::all_engines())
      engines[engine.name.c_str()] = engine.description;
    return engines;
  });
  bind_banks(module);
  bind_filters(module);
  bind_suite(module);
}
