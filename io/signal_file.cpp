#include "io/signal_file.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "io/audio_signal.h"
#include "io/missing_samples.h"
#include "io/npy.h"
#include "io/text/text_signal.h"

namespace wavebench {
namespace {

/// Row or column `index` of a 2-D array.
std::vector<double> npy_line(InputFile& file, const NpyHeader& header, bool is_row, std::int64_t index) {
  const std::int64_t length = header.shape[is_row ? 1 : 0];
  return header.fortran_order != is_row
             ? read_npy_items(file, header, index * length, 1, length)
             : read_npy_items(file, header, index, header.items() / length, length);
}

/// `values` hold so many rows of items of `size` values. They are rearranged by columns.
void transpose(std::span<double> values, std::int64_t rows, int size = 1) {
  const std::vector<double> stored(values.begin(), values.end());
  const std::int64_t columns = std::ssize(values) / size / rows;
  for (std::int64_t i = 0; i < rows * columns; ++i)
    std::copy_n(&stored[i * size], size, &values[(i % columns * rows + i / columns) * size]);
}

/// Every row of a 2-D array as a channel, or every column.
SignalFile read_npy_lines(InputFile& file, const NpyHeader& header, bool are_rows) {
  SignalFile signal{.samples = read_npy_items(file, header, 0, 1, header.items()),
                    .channels = header.shape[are_rows ? 0 : 1]};
  if (header.fortran_order == are_rows)
    transpose(signal.samples, header.items() / signal.channels, header.is_complex() ? 2 : 1);
  return signal;
}

/// A complex sample comes back as two values side by side.
SignalFile read_npy_signal(InputFile& file, const NpyHeader& header, const SignalOptions& options) {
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
  if (options.iq && !options.column.empty())
    file.refuse("is an array: --iq takes its two columns or rows, so leave out --column");
  if (options.all_channels || options.iq)
    return read_npy_lines(file, header, !options.iq || header.shape[1] != 2);

  const std::string rows = "a row with --channel 1 to " + std::to_string(header.shape[0]);
  const std::string columns = "a column with --column 1 to " + std::to_string(header.shape[1]);
  const std::int64_t choices = header.shape[is_row ? 0 : 1];
  if (!(number >= 1 && number <= static_cast<double>(choices)) || number != std::floor(number)) {
    file.refuse(shape + ": choose " +
                (header.shape[0] < header.shape[1] ? rows + ", or " + columns : columns + ", or " + rows));
  }
  SignalFile signal{npy_line(file, header, is_row, static_cast<std::int64_t>(number) - 1)};
  if (items / choices < choices) {
    signal.notes.push_back("that is only " + std::to_string(items / choices) + " samples: did you mean " +
                           (is_row ? columns : rows) + "?");
  }
  return signal;
}

SignalFile read_npy_file(InputFile& file, const SignalOptions& options) {
  const NpyHeader header = read_npy_header(file);
  if (header.is_complex() && options.iq) file.refuse("holds complex numbers already: leave out --iq");
  SignalFile signal = read_npy_signal(file, header, options);
  signal.is_complex = header.is_complex();
  for (std::int64_t start = 0; signal.is_complex && start < std::ssize(signal.samples);
       start += 2 * signal.length())
    transpose(std::span(signal.samples).subspan(start, 2 * signal.length()), signal.length());
  return signal;
}

SignalFile read_any_format(InputFile& file, const SignalOptions& options) {
  if (options.all_channels && !options.column.empty())
    throw InputError("--channel all takes every column of values: leave out --column");
  if (options.iq && (options.all_channels || options.channel))
    throw InputError("--iq takes both channels: leave out --channel");
  if (!options.time_column.empty() && (is_audio(file) || is_npy(file)))
    file.refuse("is not text, so it has no times: leave out --time-column");
  if (is_audio(file)) {
    if (!options.column.empty()) file.refuse("is audio, which has no columns: give --channel NUMBER");
    return read_audio_signal(file, options);
  }
  if (is_npy(file)) return read_npy_file(file, options);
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
  if (options.iq) {
    if (signal.channels != 2) {
      file.refuse("gives " + count_text(signal.channels, "channel") +
                  ", but --iq needs two, I and Q: choose the columns of a text file with --column I,Q");
    }
    signal.channels = 1;
    signal.is_complex = true;
  }
  if (const std::int64_t length = signal.length(); length < signal.channels) {
    signal.notes.push_back("that is " + std::to_string(signal.channels) + " channels of " +
                           std::to_string(length) +
                           " samples: if it should be the other way round, save the file transposed");
  }
  fill_missing(signal, options, file);
  return signal;
}

SignalFile read_signal(const std::string& path, const SignalOptions& options) {
  InputFile file(path);
  return read_signal(file, options);
}

}  // namespace wavebench
