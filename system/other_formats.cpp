#include "system/other_formats.h"

#include <algorithm>

namespace wavebench {
namespace {

struct OtherFormat {
  std::string_view signature;
  const char* name;
  const char* advice;
  std::size_t offset = 0;
};

constexpr const char* as_audio = "convert it to WAV or FLAC";
constexpr const char* as_table = "save the signal as CSV or NPY";
constexpr const char* unpack = "unpack it, or pipe it through zcat or the like and read '-'";

constexpr OtherFormat other_formats[] = {{"PK\x03\x04", "a zip archive, such as .xlsx or .npz", as_table},
                                         {"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"},
                                         {"\x1f\x8b", "compressed with gzip", unpack},
                                         {"BZh", "compressed with bzip2", unpack},
                                         {"\3757zXZ", "compressed with xz", unpack},
                                         {"\x28\xb5\x2f\xfd", "compressed with zstd", unpack},
                                         {"7z\xbc\xaf", "a 7z archive", "unpack it"},
                                         {"ustar", "a tar archive", "unpack it", 257},
                                         {"OggS", "Ogg audio", as_audio},
                                         {"ID3", "MP3 audio", as_audio},
                                         {"\xff\xfb", "MP3 audio", as_audio},
                                         {"\xff\xf3", "MP3 audio", as_audio},
                                         {"\xff\xe3", "MP3 audio", as_audio},
                                         {"AIF", "AIFF audio", as_audio, 8},
                                         {"riff", "Wave64 audio", as_audio},
                                         {"BW64", "BW64 audio", as_audio},
                                         {".snd", "AU audio", as_audio},
                                         {"caff", "CAF audio", as_audio},
                                         {"ftyp", "MP4 or M4A media", as_audio, 4},
                                         {"\x1a\x45\xdf\xa3", "WebM or Matroska media", as_audio},
                                         {"MATLAB ", "a MATLAB MAT file", as_table},
                                         {"\x89HDF", "an HDF5 or NetCDF-4 file", as_table},
                                         {"CDF", "a NetCDF file", as_table},
                                         {"PAR1", "a Parquet file", as_table},
                                         {"ARROW1", "an Arrow or Feather file", as_table},
                                         {"SQLite format", "an SQLite database", as_table},
                                         {"SIMPLE  =", "a FITS file", as_table},
                                         {"TDSm", "a TDMS file", as_table},
                                         {"0       ", "an EDF recording", as_table},
                                         {"\377BIOSEMI", "a BDF recording", as_table},
                                         {"\x80\x04\x95", "a Python pickle", as_table},
                                         {"\x80\x05\x95", "a Python pickle", as_table},
                                         {"%PDF", "a PDF document", as_table},
                                         {"\x89PNG", "a PNG picture", as_table},
                                         {"\xff\xd8\xff", "a JPEG picture", as_table}};

// Past the text that an EDF file starts with.
constexpr std::size_t start_size = std::size_t{1} << 16;

}  // namespace

void refuse_other_formats(InputFile& file) {
  const std::string_view start = file.peek(start_size);
  // A text may begin with some of these signatures too.
  if (std::ranges::none_of(start, [](unsigned char byte) { return byte < '\b'; }) &&
      !start.starts_with("\x1f\x8b"))
    return;
  for (const OtherFormat& format : other_formats) {
    if (start.substr(std::min(format.offset, start.size())).starts_with(format.signature))
      file.refuse(std::string("is ") + format.name + ", which is not supported: " + format.advice);
  }
}

}  // namespace wavebench
