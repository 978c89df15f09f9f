#include <filesystem>
#include <iostream>

#include "cli/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "flags/mask_flags.h"
#include "flags/output_name.h"
#include "system/output_file.h"

namespace wavebench {
namespace {

/// Always with a point or an exponent: JSON readers take digits alone for an integer, which may not fit.
std::string number_json(double value) {
  const std::string text = format_number(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string mask_json(const MaskBank& bank, std::int64_t index) {
  std::string text = "[";
  for (std::int64_t k = 0; k < bank.length(index); ++k) {
    const std::complex<double> tap = bank.tap(index, k);
    if (k > 0) text += ", ";
    text += bank.is_complex() ? "[" + number_json(tap.real()) + ", " + number_json(tap.imag()) + "]"
                              : number_json(tap.real());
  }
  return text + "]";
}

}  // namespace

int masks_command(CommandLine& line) {
  std::string path = "-";
  line.option("--out", "FILE.json", path, "An array of masks, as --mask-file reads; - is standard output");
  MaskFlags masks(line);  // NOLINT(misc-const-correctness): parsing changes it.
  line.footer("Example:\n  wavebench masks --scales 1:64 --masks exact --out masks.json");
  line.parse();
  if (std::filesystem::path(path).extension() == ".npy")
    throw InputError("--out writes JSON, not .npy, since masks differ in length: name it FILE.json");
  check_not_an_input("--out", path, {masks.file()});
  check_output_name("--out", path, "JSON");

  OutputFile file(path);
  const MaskBank bank = masks.bank();
  for (std::int64_t index = 0; index < bank.size(); ++index)
    file.append((index == 0 ? "[\n" : ",\n") + mask_json(bank, index));
  file.append("\n]\n");
  file.commit();
  if (path != "-") std::cerr << "wrote " << quote(path) << ": " << bank.total_taps() << " taps\n";
  return exit_ok;
}

}  // namespace wavebench
