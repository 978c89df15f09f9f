#include "flags/mask_flags.h"

#include "core/error.h"
#include "io/mask_file.h"

namespace wavebench {

MaskFlags::MaskFlags(CommandLine& line, const std::string& default_scales) {
  using Text = const std::string&;
  const auto add = [&](Text name, Text value_name, CommandLine::Setter set, Text fallback, Text help) {
    record(line.option_with(name, value_name, std::move(set), help).shows_default(fallback));
  };
  spec_.scales = parse_scales(default_scales);

  line.group("Masks");
  add(
      "--scales", "LIST", [this](Text text) { spec_.scales = parse_scales(text); }, default_scales,
      "Such as 1:128, 64:2048:64, 1,2.5,3/2 or log:2:64:512");
  add(
      "--wavelet", "NAME", [this](Text text) { spec_.wavelet = Wavelet(text); }, spec_.wavelet.name(),
      "morl, mexh, gaus1..8, cgau1..8, cmorB-C, shanB-C or fbspM-B-C");
  add(
      "--masks", "RECIPE", [this](Text text) { spec_.recipe = parse_recipe(text); }, "pywt",
      "pywt (as pywt.cwt), exact (centred, any scale) or table");
  add(
      "--norm", "NORM", [this](Text text) { spec_.norm = parse_norm(text); }, "none",
      "none, sqrt or scale: divides exact and table masks by 1, sqrt(s) or s");
  record(line.option("--extent", "E", spec_.extent, "An exact mask reaches E scales to each side"));
  record(line.option("--table-bits", "P", spec_.table_bits, "pywt masks sample a table of 2^P points")
             .shows_default("12"));
  record(line.option("--jitter", "A", spec_.jitter, "Moves each tap of an exact mask by up to A samples"));
  record(line.option("--dither", "A", spec_.dither, "Adds uniform noise of up to A to each tap"));
  record(line.option("--seed", "N", spec_.seed, "The seed of jitter and dither").shows_default("0"));
  record(line.option("--mask-file", "FILE", file_, "Ready masks, as JSON or NPY, in place of a wavelet"));
  record(line.option("--oversample", "R", oversample_, "Puts R-1 zeros after each input sample"));
  line.group("Options");
}

void MaskFlags::record(CommandLine::Option& option) {
  option.set = [this, name = option.name, set = option.set](const std::string& text) {
    if (text.empty()) throw InputError(name + " needs a value");
    set(text);
    arguments_.push_back(name + "=" + text);
  };
}

void MaskFlags::check_file_stands_alone() const {
  if (file_.empty()) return;
  for (const std::string& argument : arguments_) {
    const std::string name = argument.substr(0, argument.find('='));
    if (name != "--mask-file" && name != "--oversample" && name != "--seed") {
      throw InputError(name + " does not apply to the ready masks of --mask-file: give one or the other");
    }
  }
}

const MaskSpec& MaskFlags::spec() const {
  check_file_stands_alone();
  return spec_;
}

MaskBank MaskFlags::bank() const {
  check_file_stands_alone();
  return file_.empty() ? make_bank(spec_) : read_mask_file(file_);
}

}  // namespace wavebench
