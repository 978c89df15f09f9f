// One file that all ranks write, through MPI-IO.
#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "mpi/native/native_transport.h"
#include "system/descriptor.h"

namespace wavebench::mpi::detail {
namespace {

// Some MPI-IO layers build other names from the path in buffers of 256 bytes.
constexpr std::size_t longest_plain_name = 200;

class NativeFile final : public File {
 public:
  NativeFile(MPI_Comm ranks, std::string path) {
    // ROMIO reads what comes before a colon as the type of the file system, so such a file gets another name.
    if (path.find(':') != path.npos || path.size() > longest_plain_name) {
      alias_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
      if (alias_) path = "/proc/self/fd/" + std::to_string(alias_.get());
    }
    WAVEBENCH_MPI_CALL(MPI_File_open, ranks, path.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &file_);
  }
  NativeFile(const NativeFile&) = delete;
  NativeFile& operator=(const NativeFile&) = delete;
  ~NativeFile() override {
    if (file_ != MPI_FILE_NULL && cleanup_.is_safe()) MPI_File_close(&file_);
  }

  void write_at(std::int64_t offset, ConstBytes bytes) override {
    while (!bytes.empty()) {
      const int count = static_cast<int>(std::min(std::ssize(bytes), max_count));
      MPI_Status status{};
      WAVEBENCH_MPI_CALL(MPI_File_write_at, file_, offset, bytes.data(), count, MPI_BYTE, &status);
      int written = 0;
      WAVEBENCH_MPI_CALL(MPI_Get_count, &status, MPI_BYTE, &written);
      if (written <= 0) throw_call_error("MPI_File_write_at", MPI_ERR_IO);
      offset += written;
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
  }

  void close() override {
    MPI_File file = std::exchange(file_, MPI_FILE_NULL);
    WAVEBENCH_MPI_CALL(MPI_File_close, &file);
  }

 private:
  Descriptor alias_;
  MPI_File file_ = MPI_FILE_NULL;
  CollectiveCleanup cleanup_;
};

}  // namespace

std::unique_ptr<File> NativeTransport::open(const std::string& path) {
  return std::make_unique<NativeFile>(handle_, path);
}

}  // namespace wavebench::mpi::detail
