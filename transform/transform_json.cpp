#include <nlohmann/json.hpp>

#include "core/wavelet_band.h"
#include "transform/transform_record.h"

namespace wavebench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema_version = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::optional<char> c) { return c ? Json(std::string(1, *c)) : Json(); }

const char* numpy_type(const TransformRecord& record) {
  if (record.plan.precision == Precision::f32) return record.is_complex() ? "complex64" : "float32";
  return record.is_complex() ? "complex128" : "float64";
}

Json input_json(const TransformRecord& record) {
  const SignalOptions& options = record.signal_options;
  const char* fill = options.fill == Fill::linear ? "linear" : "zero";
  Json json{{"file", record.input},
            {"samples", record.plan.samples / record.oversample},
            {"column", or_null(options.column)},
            {"channel", options.all_channels ? Json("all") : or_null(options.channel)},
            {"fill", options.fill == Fill::refuse ? Json() : Json(fill)},
            {"delimiter", or_null(options.delimiter)},
            {"decimal", or_null(options.decimal)},
            {"notes", record.notes}};
  if (!options.encoding.empty()) json["encoding"] = options.encoding;
  if (!options.missing.empty()) json["missing"] = options.missing;
  if (!options.time_column.empty()) json["time_column"] = options.time_column;
  if (options.keep_order) json["keep_order"] = true;
  if (options.iq) json["iq"] = true;
  if (record.has_complex_input) json["complex"] = true;
  if (record.times) json["times"] = {{"first", record.times->first}, {"step_seconds", record.times->step}};
  return json;
}

/// A parameter that the recipe has is given even if it was left at its default.
void add_recipe(const MaskSpec& spec, Json& json) {
  json["wavelet"] = spec.wavelet.name();
  json["centre_frequency"] = centre_frequency(spec.wavelet);
  json["masks"] = to_string(spec.recipe);
  if (spec.recipe == Recipe::pywt) {
    json["table_bits"] = spec.table_bits.value_or(default_table_bits);
    json["table_precision"] = to_string(spec.table_precision.value_or(Precision::f64));
  } else {
    json["norm"] = to_string(spec.norm);
  }
  if (spec.recipe == Recipe::exact) {
    json["extent"] = spec.extent.value_or(spec.wavelet.default_extent());
    json["jitter"] = spec.jitter;
  }
  json["dither"] = spec.dither;
  json["seed"] = spec.seed;
  Json& scales = json["scales"];
  for (const Scale& scale : spec.scales) scales.push_back(scale.value());
}

}  // namespace

std::string to_json(const TransformRecord& record) {
  const Plan& plan = record.plan;
  Json json{{"wavebench_transform_schema", schema_version},
            {"wavebench_version", WAVEBENCH_VERSION},
            {"arguments", record.arguments},
            {"input", input_json(record)},
            {"shape", record.shape()},
            {"dtype", numpy_type(record)},
            {"output", to_string(record.reduction.output)},
            {"precision", to_string(plan.precision)},
            {"engine", record.engine},
            {"variant", or_null(plan.options.variant)},
            {"threads", plan.options.threads},
            {"fs", or_null(record.sample_rate)},
            {"oversample", record.oversample},
            {"detrend", to_string(record.preparation.detrend)},
            {"edges", to_string(record.preparation.edges)},
            {"conjugate", record.preparation.conjugate},
            {"hop", record.reduction.hop},
            {"time_unit", record.sample_rate ? record.time_unit : "samples"},
            {"time_step", static_cast<double>(record.reduction.hop) / record.rate()}};
  if (!plan.options.settings.empty()) json["settings"] = plan.options.settings;
  if (record.spec) {
    add_recipe(*record.spec, json);
    json["frequency_unit"] = frequency_unit(record.sample_rate ? record.time_unit : "sample");
    json["frequencies"] = record.frequencies();
    json["aliased_rows"] = record.aliased_rows();
  } else {
    json["mask_file"] = record.mask_file;
  }
  if (!record.row_notes.empty()) json["notes"] = record.row_notes;
  json["cone_of_influence"] = record.cone_of_influence();
  // A file's name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wavebench
