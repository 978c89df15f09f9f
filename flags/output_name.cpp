#include "flags/output_name.h"

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

void check_output_name(const std::string& flag, const std::string& path, const std::string& format) {
  constexpr std::string_view known[] = {
      ".csv", ".tsv",  ".txt", ".xlsx",    ".json", ".xml",  ".md",  ".htm", ".html", ".npy", ".npz", ".mat",
      ".h5",  ".hdf5", ".nc",  ".parquet", ".wav",  ".flac", ".png", ".jpg", ".jpeg", ".svg", ".pdf"};
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  const std::string own = "." + lower_case(format);
  if (extension == own || (own == ".json" && extension == ".txt")) return;
  if (std::ranges::find(known, extension) != std::end(known))
    throw InputError(flag + " writes " + format + ", not " + extension + ": name it FILE" + own);
}

}  // namespace wavebench
