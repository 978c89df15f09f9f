#include <algorithm>
#include <iostream>
#include <map>
#include <optional>

#include "cli/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "flags/mask_flags.h"
#include "flags/output_name.h"
#include "flags/preparation_flags.h"
#include "flags/reduction_flags.h"
#include "flags/signal_flags.h"
#include "io/npy_rows.h"
#include "reference/direct_engine.h"
#include "system/output_file.h"
#include "system/progress.h"
#include "system/shell_command.h"
#include "validate/other_table.h"
#include "validate/output_check.h"
#include "validate/validation_json.h"
#include "validate/verdict_notes.h"

namespace wavebench {
namespace {

using std::to_string;

struct AgainstFlags {
  std::string result;
  std::string input;
  std::optional<std::string> out;
  std::optional<Precision> precision;
  bool is_noise = false;
  double tolerance = 1;
  int threads = 0;
  SignalOptions signal;
  Preparation preparation;
  Reduction reduction;
};

void declare_options(CommandLine& line, AgainstFlags& options) {
  const auto set_input = [&options](const std::string& path) {
    if (!options.input.empty())
      throw InputError("the signal is named twice: give INPUT or --input, not both");
    options.input = path;
  };
  line.option("--against", "RESULT.npy", options.result, "Another program's output, one row a mask")
      .required();
  line.option_with("INPUT", "FILE", set_input, "The signal that it was made from, as for transform");
  line.option_with("--input", "FILE", set_input, "The same as INPUT");
  line.option_with(
          "--precision", "f32|f64",
          [&options](const auto& text) { options.precision = parse_precision(text); },
          "The precision to hold it to")
      .shows_default("that of RESULT.npy");
  line.flag("--noise", options.is_noise, "The signal is white zero-mean noise: also limit the rms error");
  line.option("--tolerance", "FACTOR", options.tolerance, "Multiplies the limits; the verdict records it");
  line.option("--threads", "N", options.threads, "CPU threads").shows_default("all");
  line.option("--out", "FILE.json", options.out, "Write the verdict here too");
  add_reduction_flags(line, options.reduction);
  add_signal_flags(line, options.signal);
  add_preparation_flags(line, options.preparation, options.signal);
  line.footer(
      "Example:\n"
      "  wavebench validate --against mine.npy signal.csv --scales 1:64 --masks exact\n"
      "'wavebench masks' writes the same masks for your program.");
}

void check_options(const AgainstFlags& options, const MaskFlags& masks) {
  if (options.result.empty()) throw InputError("--against needs a value");
  if (options.input.empty())
    throw InputError("--against needs the signal too: wavebench validate --against RESULT.npy SIGNAL");
  if (!(options.tolerance > 0 && options.tolerance <= 1e30))
    throw InputError("--tolerance must be a finite factor above 0 and up to 1e30, such as 4");
  const std::vector<std::string> inputs{options.result, options.input, masks.file()};
  if (std::ranges::count(inputs, "-") > 1)
    throw InputError("only one of the result, the signal and --mask-file can be standard input");
  // Planning refuses an impossible number of threads.
  direct_engine().plan({MaskBank::from_real({{1.0}}), 1, Precision::f64, {.threads = options.threads}});
  if (!options.out) return;
  check_not_an_input("--out", *options.out, inputs);
  check_output_name("--out", *options.out, "JSON");
  check_writable(*options.out);
}

Precision stored_precision(const NpyRows& result) {
  const NpyHeader& header = result.header();
  const int size = header.item_size / (header.is_complex() ? 2 : 1);
  if ((header.kind != 'f' && !header.is_complex()) || size < 4)
    result.file().refuse("holds neither f32 nor f64 values: say which to hold it to with --precision");
  return size == 4 ? Precision::f32 : Precision::f64;
}

std::string shape_advice(const std::vector<std::int64_t>& shape, const MaskBank& bank, std::int64_t samples) {
  const std::int64_t masks = bank.size();
  if (shape == std::vector{samples, masks}) return "it is transposed, so save result.T";
  if (shape == std::vector{masks * samples}) return "it is flat, so reshape it";
  if (shape == std::vector<std::int64_t>{masks, samples, 2})
    return "if the last axis is real and imaginary, save it as complex";
  if (shape.empty() || shape.size() > 2) return "save a 2-D array with one row a mask, or give --channel all";
  if (shape.back() == samples) return "give the --scales or --mask-file that it was made with";
  if (shape.back() == samples + bank.max_length() - 1)
    return "that is mode='full', and mode='same' is wanted";
  if (shape.back() == samples - bank.max_length() + 1)
    return "that is mode='valid', and mode='same' is wanted";
  return "each row must be as long as the signal, or give the --hop that it was made with";
}

void check_shape(const NpyRows& result, const AgainstFlags& options, const MaskBank& bank,
                 const SignalFile& signal, const SampleLayout& layout) {
  const std::vector<std::int64_t>& shape = result.header().shape;
  const std::int64_t columns = options.reduction.columns_before(layout.samples);
  std::vector wanted{bank.size(), columns};
  if (options.signal.all_channels) wanted.insert(wanted.begin(), signal.channels);
  if (shape != wanted && !(bank.size() * signal.channels == 1 && shape == std::vector{columns})) {
    result.file().refuse("has the shape " + shape_text(shape) + ", but these masks and this signal give " +
                         shape_text(wanted) + ": " +
                         (options.signal.all_channels
                              ? "its axes must be channels, masks and columns, with the same --hop"
                              : shape_advice(shape, bank, columns)));
  }
  const OutputKind output = options.reduction.output;
  if (output != OutputKind::coefficients && result.header().is_complex())
    result.file().refuse("is complex, but a " + std::string(to_string(output)) +
                         " is real: leave out --output");
  if (output == OutputKind::coefficients && (bank.is_complex() || signal.is_complex) &&
      !result.header().is_complex())
    result.file().refuse(
        std::string("is real, but the ") + (bank.is_complex() ? "masks" : "samples") +
        " are complex: save the complex result, or give --output magnitude or --output power");
}

/// By their flags, those that an output that fails may have been made with. The diagnosis itself tries other
/// edges in place of zeros.
std::map<std::string, Preparation> other_preparations(const Preparation& given, const SignalFile& signal) {
  std::map<std::string, Preparation> others;
  for (const EdgeRule edges : edge_rules) {
    if (given.edges != EdgeRule::zeros && edges != given.edges)
      others["--edges " + std::string(to_string(edges))] = {given.detrend, edges, given.conjugate};
  }
  if (given.detrend == Detrend::none && !step_note(signal.samples, signal.length(), {})) return others;
  for (const Detrend detrend : {Detrend::none, Detrend::mean, Detrend::linear}) {
    if (detrend != given.detrend)
      others["--detrend " + std::string(to_string(detrend))] = {detrend, given.edges, given.conjugate};
  }
  return others;
}

/// It refers to `result` and `signal`.
StoredOutput stored_output(NpyRows& result, const AgainstFlags& options, const MaskBank& bank,
                           const PreparedSignal& signal, Precision precision, std::int64_t channels) {
  const Reduction reduction = signal.layout.engine_reduction(options.reduction);
  const std::int64_t first = signal.layout.padding / reduction.hop;
  const auto read = [&result, first](std::int64_t row, SampleRange part) {
    return result.read(row, part.begin - first, part.size());
  };
  // An inverse FFT leaves a complex array even for real masks. Its imaginary parts must then be near zero.
  return {.bank = signal.layout.engine_bank(result.header().is_complex() ? as_complex(bank) : bank),
          .signal = signal.samples,
          .precision = precision,
          .range = {first, first + result.header().shape.back()},
          .read = read,
          .zero_mean_noise = options.is_noise,
          .threads = result.has_contiguous_rows() ? options.threads : 1,
          .tolerance = options.tolerance,
          .reduction = reduction,
          .signals = channels,
          .trends = signal.trends};
}

CheckResult check_with_progress(StoredOutput output) {
  const std::int64_t total = output.signals * output.bank.size() * output.range.size();
  Progress progress("validate", total);
  std::mutex mutex;
  std::int64_t done = 0;
  output.read = [&, read = output.read](std::int64_t row, SampleRange part) {
    std::vector<double> values = read(row, part);
    const std::scoped_lock lock(mutex);
    done += part.size();
    progress.update(std::min(done, total), done > total ? "looking for the cause" : "");
    return values;
  };
  return check_output(output);
}

void print_verdict(std::ostream& out, const AgainstReport& verdict, const StoredOutput& output) {
  const CheckResult& check = verdict.check;
  out.precision(3);
  out << quote(verdict.result_file) << (check.passed() ? " passed" : " FAILED");
  if (verdict.tolerance != 1) out << " with --tolerance " << format_number(verdict.tolerance);
  out << " as " << to_string(output.precision) << (verdict.warning.empty() ? "" : ", with a warning") << ": "
      << (output.signals > 1 ? to_string(output.signals) + " x " : "") << output.bank.size() << " x "
      << output.range.size() << " samples, error ratio " << check.error_ratio << ", relative L2 error "
      << check.rel_l2 << '\n';
  if (!verdict.warning.empty()) out << "  Warning: " << verdict.warning << '\n';
  if (check.passed()) return;
  out << "  Worst: " << describe(check.worst);
  if (check.worst.signal) out << " (--channel " << *check.worst.signal + 1 << ")";
  if (!output.scales.empty()) out << " (scale " << format_number(output.scales[check.worst.mask]) << ")";
  if (!check.cause.empty()) out << "\n  Cause: " << check.cause;
  out << "\n  To repeat: " << verdict.command << '\n';
}

int report(const CommandLine& line, const AgainstFlags& options, const StoredOutput& output,
           const CheckResult& check) {
  std::vector<std::string> arguments = without_options(line.arguments(), {"--out"});
  arguments.insert(arguments.begin(), "validate");
  AgainstReport against{options.result,  options.input,          output.precision, check,
                        options.threads, own_command(arguments), options.tolerance};
  if (check.passed()) {
    against.warning = weak_pass_warning(output);
  } else if (const std::string size = rounding_miss(output, check); !size.empty()) {
    against.check.cause += (check.cause.empty() ? "" : "; ") + size;
  }
  const bool json_on_stdout = options.out == "-" || options.out == "/dev/stdout";
  print_verdict(json_on_stdout ? std::cerr : std::cout, against, output);
  if (options.out) write_file(*options.out, validation_json(against));
  return check.passed() ? exit_ok : exit_failed;
}

}  // namespace

int against_command(CommandLine& line) {
  AgainstFlags options;
  declare_options(line, options);
  MaskFlags masks(line);  // NOLINT(misc-const-correctness): parsing changes it.
  line.parse();
  check_options(options, masks);
  masks.check_frequencies();

  NpyRows result(options.result);
  const Precision precision = options.precision ? *options.precision : stored_precision(result);
  SignalFile signal = load_signal_file(options.input, options.signal);
  const MaskSpec spec = masks.spec_at(signal.sample_rate);
  const MaskBank bank = masks.bank(signal.sample_rate);
  bank.check_fits(precision);
  const std::int64_t length = signal.length();
  const auto prepare = [&](std::vector<double> samples, const Preparation& how) {
    PreparedSignal made = prepare_signal({std::move(samples), length, signal.is_complex}, how,
                                         masks.oversample(), bank, options.reduction, precision);
    if (precision == Precision::f32) std::ranges::transform(made.samples, made.samples.begin(), round_to_f32);
    return made;
  };
  const auto others = other_preparations(options.preparation, signal);
  const PreparedSignal prepared =
      prepare(others.empty() ? std::move(signal.samples) : std::vector(signal.samples), options.preparation);
  const SampleLayout& layout = prepared.layout;
  check_shape(result, options, bank, signal, layout);
  StoredOutput output = stored_output(result, options, bank, prepared, precision, signal.channels);
  if (masks.file().empty()) {
    for (const Scale& scale : spec.scales) output.scales.push_back(scale.value());
  }

  CheckResult check = check_with_progress(output);
  check.worst.sample = (check.worst.sample - layout.padding) / layout.stride;
  if (check.shows_period && layout.padding > 0)
    check.cause += ". Those places count " + to_string(layout.padding) + " samples of padding";
  if (!check.passed() && masks.file().empty() && !signal.is_complex) {
    if (std::string cause = other_table(output, spec, check); !cause.empty()) check.cause = std::move(cause);
  }
  for (const auto& [flag, other] : others) {
    if (check.passed()) break;
    try {
      if (passes(stored_output(result, options, bank, prepare(signal.samples, other), precision,
                               signal.channels)))
        check.cause = "right for " + flag;
    } catch (const InputError&) {
      continue;  // The signal would be refused with that flag, as when what is left of it underflows.
    }
  }
  return report(line, options, output, check);
}

}  // namespace wavebench
