#include "tests/io/audio_bytes.h"

#include <sndfile.h>

#include <memory>

#include "tests/system/scratch_folder.h"

namespace wavebench {

std::string audio_bytes(int format, int channels, const std::vector<short>& samples) {
  const ScratchFolder folder;
  SF_INFO info{};
  info.samplerate = audio_rate;
  info.channels = channels;
  info.format = format;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(folder.path("audio").c_str(), SFM_WRITE, &info),
                                                   sf_close);
  if (!file) throw std::runtime_error(sf_strerror(nullptr));
  sf_command(file.get(), SFC_SET_SCALE_INT_FLOAT_WRITE, nullptr, SF_TRUE);
  sf_write_short(file.get(), samples.data(), std::ssize(samples));
  file.reset();
  return folder.read("audio");
}

}  // namespace wavebench
