// The parts of wavebench._core. python/wavebench/_core.pyi lists what they define.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <complex>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/mask_bank.h"

namespace wavebench::python {

namespace nb = nanobind;

template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Vector<T>& vector) {
  return {vector.data(), vector.size()};
}

/// An object that keeps `value` alive for as long as an array refers to it.
template <class T>
std::pair<T*, nb::capsule> owned(T value) {
  auto* kept = new T(std::move(value));
  return {kept, nb::capsule(kept, [](void* pointer) noexcept { delete static_cast<T*>(pointer); })};
}

/// A message of the libraries, with the command's flags named as Python's arguments are.
std::string in_python_terms(std::string message);

/// A function that throws what a signal's handler raises, such as KeyboardInterrupt. It is to be called
/// often, without the GIL. Taking that can mean a wait for another thread, so it looks only now and then.
std::function<void()> signal_watch();

void bind_banks(nb::module_& module);
void bind_filters(nb::module_& module);
void bind_suite(nb::module_& module);

}  // namespace wavebench::python
