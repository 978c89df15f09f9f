#include "flags/input_flags.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "flags/signal_flags.h"
#include "io/npy.h"

namespace wavebench {

InputFlags::InputFlags(CommandLine& line) {
  const auto set_path = [this](const std::string& text) {
    if (text.empty()) throw InputError("--input needs a value");
    path_ = text;
  };
  line.group("Signal");
  line.option_with("--input", "FILE", set_path,
                   "In place of noise: CSV, text, NPY, WAV or FLAC; - is standard input");
  add_signal_flags(line, options_);
}

const SignalFile* InputFlags::signal() const {
  if (path_.empty()) {
    if (options_ != SignalOptions{})
      throw InputError(
          "--column, --channel, --fill, --delimiter, --decimal and --encoding apply to a file: give --input");
    return nullptr;
  }
  if (!signal_) signal_ = load_signal_file(path_, options_);
  if (std::ranges::all_of(signal_->samples, [](double sample) { return sample == 0; })) {
    throw InputError("every sample of " + quote(path_) +
                     " is zero, so a wrong result could not be told from a right one: give another --input");
  }
  return &*signal_;
}

std::vector<std::string> InputFlags::arguments() const {
  const SignalFile* input = signal();
  if (input == nullptr) return {};
  if (!copy_) {
    copy_.emplace(scratch_path(temporary_folder()) + ".npy");
    OutputFile file(copy_->path());
    NpyWriter<double> writer(file, 1, std::ssize(input->samples), false);
    writer.write(0, 0, input->samples);
    writer.commit();
  }
  return {"--input=" + copy_->path()};
}

}  // namespace wavebench
