#include "io/signal_file.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "io/audio_signal.h"
#include "io/npy.h"
#include "io/text/text_signal.h"

namespace wavebench {
namespace {

bool is_finite(double sample) { return std::isfinite(sample); }

/// Row or column `index` of a 2-D array.
std::vector<double> npy_line(InputFile& file, const NpyHeader& header, bool is_row, std::int64_t index) {
  const std::int64_t length = header.shape[is_row ? 1 : 0];
  return header.fortran_order != is_row
             ? read_npy_items(file, header, index * length, 1, length)
             : read_npy_items(file, header, index, header.items() / length, length);
}

SignalFile read_npy_rows(InputFile& file, const NpyHeader& header) {
  const std::int64_t rows = header.shape[0];
  const std::int64_t length = header.shape[1];
  SignalFile signal{.samples = read_npy_items(file, header, 0, 1, header.items()), .channels = rows};
  if (header.fortran_order) {
    const std::vector<double> stored = signal.samples;
    for (std::int64_t i = 0; i < rows * length; ++i)
      signal.samples[i] = stored[i % length * rows + i / length];
  }
  return signal;
}

SignalFile read_npy_signal(InputFile& file, const SignalOptions& options) {
  const NpyHeader header = read_npy_header(file);
  if (header.is_complex()) file.refuse("holds complex numbers: a signal must be real");
  const std::int64_t items = header.items();
  if (items == 0) return {};
  if (options.channel && !options.column.empty())
    file.refuse("is one array: give --column or --channel, not both");
  const std::string shape = "has the shape " + shape_text(header.shape);
  const bool is_row = options.channel.has_value();
  const double number = is_row ? *options.channel : parse_number(options.column).value_or(0);
  if (items == 1 || std::count(header.shape.begin(), header.shape.end(), items) == 1) {
    if (number != 1 && (is_row || !options.column.empty()))
      file.refuse(shape + ", which is one signal: leave out " + (is_row ? "--channel" : "--column"));
    return {read_npy_items(file, header, 0, 1, items)};
  }
  if (header.shape.size() != 2)
    file.refuse(shape + ": a signal is a 1-D array, or a row or column of a 2-D one");
  if (options.all_channels) return read_npy_rows(file, header);

  const std::string rows = "a row with --channel 1 to " + std::to_string(header.shape[0]);
  const std::string columns = "a column with --column 1 to " + std::to_string(header.shape[1]);
  const std::int64_t choices = header.shape[is_row ? 0 : 1];
  if (!(number >= 1 && number <= static_cast<double>(choices)) || number != std::floor(number)) {
    file.refuse(shape + ": choose " +
                (header.shape[0] < header.shape[1] ? rows + ", or " + columns : columns + ", or " + rows));
  }
  SignalFile signal{npy_line(file, header, is_row, static_cast<std::int64_t>(number) - 1)};
  if (std::ssize(signal.samples) < choices) {
    signal.notes.push_back("that is only " + std::to_string(signal.samples.size()) +
                           " samples: did you mean " + (is_row ? columns : rows) + "?");
  }
  return signal;
}

/// A gap at either end takes the nearest sample. At least one sample is finite.
void interpolate_gaps(std::span<double> samples) {
  auto gap = samples.begin();
  while ((gap = std::find_if_not(gap, samples.end(), is_finite)) != samples.end()) {
    const auto after = std::find_if(gap, samples.end(), is_finite);
    const double left = gap == samples.begin() ? *after : gap[-1];
    const double right = after == samples.end() ? left : *after;
    const auto steps = static_cast<double>(after - gap + 1);
    for (std::int64_t step = 1; gap != after; ++step) {
      *gap++ = std::lerp(left, right, static_cast<double>(step) / steps);
    }
  }
}

void fill_gaps(SignalFile& signal, Fill fill, const InputFile& file) {
  std::vector<double>& samples = signal.samples;
  const auto first = std::find_if_not(samples.begin(), samples.end(), is_finite);
  if (first == samples.end()) return;
  const std::int64_t length = std::ssize(samples) / signal.channels;
  const auto in_channel = [&](std::int64_t index) {
    return signal.channels > 1 ? " in channel " + std::to_string(index / length + 1) : "";
  };
  if (fill == Fill::refuse) {
    const std::int64_t index = first - samples.begin();
    file.refuse("has " + format_number(*first) + " at index " + std::to_string(index % length) +
                in_channel(index) + ": fix it, or give --fill linear or --fill zero");
  }
  signal.notes.push_back("filled " + std::to_string(std::ranges::count_if(samples, std::not_fn(is_finite))) +
                         " of " + std::to_string(samples.size()) + " samples");
  for (std::int64_t start = 0; start < std::ssize(samples); start += length) {
    const std::span<double> channel = std::span(samples).subspan(start, length);
    if (std::ranges::none_of(channel, is_finite))
      file.refuse("has no samples" + in_channel(start) + ": every value is missing");
    if (fill == Fill::linear) interpolate_gaps(channel);
    if (fill == Fill::zero) std::ranges::replace_if(channel, std::not_fn(is_finite), 0.0);
  }
}

SignalFile read_any_format(InputFile& file, const SignalOptions& options) {
  if (options.all_channels && !options.column.empty())
    throw InputError("--channel all takes every column of values: leave out --column");
  if (is_audio(file)) {
    if (!options.column.empty()) file.refuse("is audio, which has no columns: give --channel NUMBER");
    return read_audio_signal(file, options);
  }
  if (is_npy(file)) return read_npy_signal(file, options);
  if (options.channel) file.refuse("is not WAV, FLAC or NPY, so it has no channels: give --column instead");
  return read_text_signal(file, options);
}

}  // namespace

SignalFile join_channels(std::vector<std::vector<double>> channels) {
  SignalFile signal{.samples = std::move(channels.front()), .channels = std::ssize(channels)};
  signal.samples.reserve(signal.samples.size() * channels.size());
  for (std::vector<double>& channel : std::span(channels).subspan(1)) {
    const std::vector<double> moved = std::move(channel);
    signal.samples.insert(signal.samples.end(), moved.begin(), moved.end());
  }
  return signal;
}

SignalFile read_signal(InputFile& file, const SignalOptions& options) {
  SignalFile signal = read_any_format(file, options);
  if (signal.samples.empty()) file.refuse("has no samples: the signal is empty");
  if (const std::int64_t length = std::ssize(signal.samples) / signal.channels; length < signal.channels) {
    signal.notes.push_back("that is " + std::to_string(signal.channels) + " channels of " +
                           std::to_string(length) +
                           " samples: if it should be the other way round, save the file transposed");
  }
  fill_gaps(signal, options.fill, file);
  return signal;
}

SignalFile read_signal(const std::string& path, const SignalOptions& options) {
  InputFile file(path);
  return read_signal(file, options);
}

}  // namespace wavebench
