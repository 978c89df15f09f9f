// Plans, and their runs on arrays that Python owns.
#include <cstdint>

#include "core/error.h"
#include "core/filter_bank.h"
#include "core/text.h"
#include "engines/engines.h"
#include "gpu/device_filter_bank.h"
#include "python/module.h"

namespace wavebench::python {
namespace {

using Shape = std::vector<std::size_t>;
using Text = const std::string&;

/// Any array that has DLPack or the buffer protocol, without a copy.
struct Array {
  nb::ndarray<nb::ro> view;

  Shape shape() const { return {view.shape_ptr(), view.shape_ptr() + view.ndim()}; }
  bool is_on_gpu() const {
    return view.device_type() == nb::device::cuda::value ||
           view.device_type() == nb::device::cuda_managed::value;
  }
  std::string dtype() const {
    if (view.dtype() == nb::dtype<float>()) return "float32";
    if (view.dtype() == nb::dtype<double>()) return "float64";
    if (view.dtype() == nb::dtype<std::complex<float>>()) return "complex64";
    return view.dtype() == nb::dtype<std::complex<double>>() ? "complex128" : "another dtype";
  }

  /// The step between the elements of those axes, taken as one. Nothing if they are not evenly spaced.
  std::optional<std::int64_t> stride_of(std::size_t begin, std::size_t end, std::int64_t of_one) const {
    std::optional<std::int64_t> stride;
    std::int64_t count = 1;
    for (std::size_t axis = end; axis-- > begin; count *= static_cast<std::int64_t>(view.shape(axis))) {
      if (view.shape(axis) == 1) continue;
      if (!stride) stride = view.stride(axis);
      if (view.stride(axis) != *stride * count) return std::nullopt;
    }
    return stride.value_or(of_one);
  }
};

Array import_array(nb::handle object, bool is_output) {
  nb::ndarray<> writable;
  if (is_output && nb::try_cast(object, writable, false)) return {nb::ndarray<nb::ro>(writable)};
  Array array;
  if (!is_output && nb::try_cast(object, array.view, false)) return array;
  throw nb::type_error(is_output ? "out must be a writable array" : "the signal is not an array of numbers");
}

std::string array_text(const Shape& shape, const std::string& dtype) {
  return dtype + " with the shape " + nb::str(nb::tuple(nb::cast(shape))).c_str();
}

/// What a FilterBank is, but for the arrays that it is given.
struct Request {
  Request(const MaskBank& bank, std::int64_t samples, Text engine_name, std::int64_t hop, Text output,
          Text edge_rule, int threads, Text variant, Text device, const Settings& settings)
      : batch{{bank, samples}, {hop, parse_output(output)}},
        engine(&find_engine(engine_name)),
        edges(parse_edge_rule(edge_rule)) {
    for (const auto& [name, value] : settings) check_setting({engine, 1}, name, value);
    if (!variant.empty() && !engine->variants) throw InputError(engine->name + " has no variants");
    batch.plan.options = {threads, device == "host" ? Device::host : Device::gpu, 0, variant, settings};
  }

  BatchPlan batch;
  const EngineInfo* engine;
  EdgeRule edges;
};

/// One plan of a request, for one thread at a time.
class Filter {
 public:
  /// `gpu` is the device that holds the arrays, if one does.
  Filter(const Request& request, const std::string& dtype, std::int64_t signals, std::optional<int> gpu)
      : batch_(request.batch), is_on_gpu_(gpu) {
    batch_.plan.precision = dtype == "float32" ? Precision::f32 : Precision::f64;
    batch_.plan.options.device_index = gpu.value_or(0);
    batch_.signals = signals;
    const EngineInfo& engine = *request.engine;
    if (gpu && !engine.uses_gpu) {
      throw InputError("the signal is on a GPU, and the engine " + engine.name +
                       " needs it on the host: choose one such as gpu-fft");
    }
    const nb::gil_scoped_release unlocked;
    if (!gpu) {
      plan_.emplace<FilterBank>(engine, batch_, request.edges);
    } else {
      with_precision(batch_.plan.precision, [&]<Real T>(T) {
        plan_.emplace<gpu::DeviceFilterBank<T>>(engine.name, batch_, request.edges);
      });
    }
  }

  void run(const Array& input, const Array& output) {
    with_precision(batch_.plan.precision, [&]<Real T>(T) {
      const std::span<const T> signals = signals_of<T>(input);
      const BatchOutput<T> rows = rows_of<T>(input, output);
      if (signals.empty()) return;
      const nb::gil_scoped_release unlocked;
      if (is_on_gpu_) return std::get<gpu::DeviceFilterBank<T>>(plan_).run(signals, rows, signal_watch());
      std::get<FilterBank>(plan_).run(signals, rows, signal_watch());
    });
  }

  /// Room on the device for the output of that input.
  nb::ndarray<nb::array_api> device_output(const Array& input) const {
    return with_precision(batch_.plan.precision, [&]<Real T>(T) {
      const Shape shape = output_shape(input);
      std::int64_t values = batch_.components();
      for (const std::size_t size : shape) values *= static_cast<std::int64_t>(size);
      const auto& runtime = std::get<gpu::DeviceFilterBank<T>>(plan_).runtime();
      const auto [buffer, owner] = owned(gpu::DeviceBuffer<T>(runtime, values));
      return nb::ndarray<nb::array_api>(
          buffer->data(), shape.size(), shape.data(), owner, nullptr,
          batch_.components() == 2 ? nb::dtype<std::complex<T>>() : nb::dtype<T>(), nb::device::cuda::value,
          input.view.device_id());
    });
  }

 private:
  Shape output_shape(const Array& input) const {
    Shape shape = input.shape();
    if (shape.empty()) throw InputError("the signal needs at least one axis");
    shape.back() = static_cast<std::size_t>(batch_.plan.bank.size());
    shape.push_back(static_cast<std::size_t>(batch_.columns()));
    return shape;
  }

  template <Real T>
  std::span<const T> signals_of(const Array& input) const {
    const auto& view = input.view;
    const bool fits = view.dtype() == nb::dtype<T>() && input.is_on_gpu() == is_on_gpu_ && view.ndim() > 0 &&
                      std::cmp_equal(view.shape(view.ndim() - 1), batch_.plan.samples);
    if (!fits) throw InputError("the signal is not what was planned for");
    if (view.size() > 0 && input.stride_of(0, view.ndim(), 1) != 1)
      throw InputError("a signal on a GPU must be contiguous");
    return {static_cast<const T*>(view.data()), view.size()};
  }

  template <Real T>
  BatchOutput<T> rows_of(const Array& input, const Array& output) const {
    const int components = batch_.components();
    const std::string dtype = components == 1 ? input.dtype() : sizeof(T) == 4 ? "complex64" : "complex128";
    if (output.shape() != output_shape(input) || output.dtype() != dtype) {
      throw InputError("out must be " + array_text(output_shape(input), dtype) + ", not " +
                       array_text(output.shape(), output.dtype()));
    }
    if (output.is_on_gpu() != is_on_gpu_ || (is_on_gpu_ && output.view.device_id() != input.view.device_id()))
      throw InputError("out must be on the same device as the signal");
    const std::size_t mask_axis = output.view.ndim() - 2;
    const std::int64_t masks = batch_.plan.bank.size();
    // With one mask, its row takes the place of a whole signal's.
    const auto signal_stride = output.stride_of(0, mask_axis, 0);
    const std::int64_t row_stride =
        *output.stride_of(mask_axis, mask_axis + 1, std::max(signal_stride.value_or(0), batch_.columns()));
    auto* values = static_cast<T*>(const_cast<void*>(output.view.data()));
    const bool is_regular = signal_stride && output.stride_of(mask_axis + 1, mask_axis + 2, 1) == 1 &&
                            reinterpret_cast<std::uintptr_t>(values) % sizeof(T) == 0;
    if (!is_regular && output.view.size() > 0)
      throw InputError("each row of out must be contiguous and aligned, and its signals evenly spaced");
    const bool is_single = std::cmp_equal(input.view.size(), batch_.plan.samples);
    return {values, (is_single ? masks * row_stride : signal_stride.value_or(0)) * components,
            row_stride * components};
  }

  BatchPlan batch_;
  bool is_on_gpu_;
  std::variant<std::monostate, FilterBank, gpu::DeviceFilterBank<float>, gpu::DeviceFilterBank<double>> plan_;
};

}  // namespace

void bind_filters(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_prop_ro("shape", &Array::shape)
      .def_prop_ro("dtype", &Array::dtype)
      .def_prop_ro("gpu", [](const Array& array) {
        return array.is_on_gpu() ? std::optional(array.view.device_id()) : std::nullopt;
      });
  module.def("array", import_array);
  nb::class_<Request>(module, "Request")
      .def(nb::init<const MaskBank&, std::int64_t, Text, std::int64_t, Text, Text, int, Text, Text,
                    const Settings&>());
  nb::class_<Filter>(module, "Filter")
      .def(nb::init<const Request&, const std::string&, std::int64_t, std::optional<int>>(), nb::arg(),
           nb::arg(), nb::arg(), nb::arg().none())
      .def("run", &Filter::run)
      .def("device_output", &Filter::device_output);
}

}  // namespace wavebench::python
