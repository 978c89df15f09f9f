// Banks of masks, and the workloads that are made of them.
#include <algorithm>

#include "bench/convolution/workloads.h"
#include "core/error.h"
#include "core/frequency_scales.h"
#include "core/pywt_table.h"
#include "core/signal.h"
#include "core/text.h"
#include "core/wavelet_band.h"
#include "python/module.h"

namespace wavebench::python {
namespace {

using Complex = std::complex<double>;

MaskSpec make_spec(const std::variant<std::string, std::vector<double>>& scales, const std::string& wavelet,
                   const std::string& recipe, const std::string& norm, std::optional<double> extent,
                   std::optional<int> table_bits, const std::optional<std::string>& table_precision,
                   double jitter, double dither, std::uint64_t seed) {
  MaskSpec spec{
      parse_recipe(recipe), Wavelet(wavelet), {}, parse_norm(norm), extent, table_bits, jitter, dither, seed};
  if (table_precision) spec.table_precision = parse_precision(*table_precision);
  if (const auto* text = std::get_if<std::string>(&scales)) {
    spec.scales = parse_scales(*text);
  } else {
    for (const double scale : std::get<1>(scales)) spec.scales.push_back({scale});
  }
  return spec;
}

MaskSpec spec_at(const MaskSpec& spec, const std::vector<double>& frequencies, double rate) {
  if (!is_hertz(rate) || !std::ranges::all_of(frequencies, is_hertz))
    throw InputError("fs and the frequencies must be finite and above zero");
  return at_frequencies(spec, frequencies, rate, 1);
}

nb::ndarray<nb::numpy, Complex> wavefun(const std::string& name, int bits) {
  const auto [values, owner] = owned(pywt_wavefun(Wavelet(name), bits));
  return {values->data(), {values->size()}, owner};
}

MaskBank sampled_bank(const Vector<const Complex>& table, bool is_complex, const std::vector<double>& gains,
                      const std::vector<double>& ends, const std::vector<double>& strides) {
  std::vector<PywtSampling> samplings(gains.size());
  for (std::size_t i = 0; i < gains.size(); ++i) samplings[i] = {gains[i], ends.at(i), strides.at(i)};
  const nb::gil_scoped_release unlocked;
  return pywt_bank(span_of(table), is_complex, samplings);
}

Workload standard_workload(const std::string& name) {
  std::vector<std::string> names;
  for (const Workload& workload : standard_workloads()) {
    if (workload.name == name) return workload;
    names.push_back(workload.name);
  }
  throw InputError("unknown workload " + quote(name) + ": use one of " + join(names, ", "));
}

}  // namespace

void bind_banks(nb::module_& module) {
  const auto unlocked = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<MaskSpec>(module, "Spec")
      .def("at", spec_at)
      .def("bank", make_bank, unlocked)
      .def_prop_ro("centre_frequency", [](const MaskSpec& spec) { return centre_frequency(spec.wavelet); })
      .def_prop_ro("wavelet", [](const MaskSpec& spec) { return spec.wavelet.name(); })
      .def_prop_ro("recipe", [](const MaskSpec& spec) { return std::string(to_string(spec.recipe)); })
      .def_prop_ro("scales", [](const MaskSpec& spec) {
        std::vector<double> scales(spec.scales.size());
        std::ranges::transform(spec.scales, scales.begin(), &Scale::value);
        return scales;
      });
  module.def("spec", make_spec, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());

  nb::class_<MaskBank>(module, "Bank")
      .def("__init__",
           [](MaskBank* bank, const Vector<const double>& values, const std::vector<std::int64_t>& lengths,
              bool is_complex) {
             new (bank) MaskBank({values.data(), values.data() + values.size()}, lengths, is_complex);
           })
      .def_prop_ro("is_complex", &MaskBank::is_complex)
      .def_prop_ro("lengths", [](const MaskBank& bank) { return bank.lengths(); })
      .def("values", [](const MaskBank& bank) {
        const auto [kept, owner] = owned(bank);
        return nb::ndarray<nb::numpy, const double>(kept->values().data(), {kept->values().size()}, owner);
      });

  module.def("wavefun", wavefun);
  module.def("wavelet_form", [](const std::string& name) {
    const Wavelet wavelet(name);
    return std::pair(wavelet.bound(), wavelet.is_complex());
  });
  module.def("sampled_bank", sampled_bank);

  nb::class_<Workload>(module, "Workload")
      .def("__init__",
           [](Workload* to, const std::string& name) { new (to) Workload(standard_workload(name)); })
      .def("__init__", [](Workload* to, const MaskSpec& spec) { new (to) Workload(custom_workload(spec)); })
      .def("__init__", [](Workload* to, const MaskBank& bank) { new (to) Workload(custom_workload(bank)); })
      .def_ro("name", &Workload::name)
      .def_ro("samples", &Workload::samples)
      .def_prop_ro("spec", [](const Workload& workload) { return workload.spec; })
      .def(
          "bank", [](const Workload& workload) { return workload.bank(); }, unlocked)
      .def("with_samples", &Workload::with_samples)
      .def("on_signal", [](const Workload& workload, const Vector<const double>& signal) {
        return on_signal({workload}, checked_signal<double>(span_of(signal))).front();
      });
}

}  // namespace wavebench::python
