#include "transform/parallel_npy.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <functional>
#include <numeric>

#include "core/text.h"
#include "io/npy_header.h"

namespace wavebench::mpi {

template <Real T>
ParallelNpyWriter<T>::ParallelNpyWriter(const Communicator& ranks, OutputFile* file, std::int64_t rows,
                                        std::int64_t columns, bool is_complex)
    : ParallelNpyWriter(ranks, file, {rows, columns}, is_complex) {}

template <Real T>
ParallelNpyWriter<T>::ParallelNpyWriter(const Communicator& ranks, OutputFile* file,
                                        const std::vector<std::int64_t>& shape, bool is_complex)
    : ranks_(ranks),
      output_(file),
      header_(npy_header_bytes(precision_of<T>, is_complex, shape)),
      columns_(shape.back()),
      item_size_(std::int64_t{sizeof(T)} * (is_complex ? 2 : 1)) {
  std::string path;
  ranks.on_root([&] {
    if (file->unfinished_path().empty()) {
      throw InputError(
          "several ranks cannot write to a pipe or a device: name a file that all of them reach");
    }
    file->reserve(std::ssize(header_) +
                  std::reduce(shape.begin(), shape.end(), item_size_, std::multiplies{}));
    path = std::filesystem::absolute(file->unfinished_path()).string();
    name_ = file->target();
  });
  ranks.broadcast(path);
  ranks.broadcast(name_);
  ranks.agree([&] {
    if (access(path.c_str(), W_OK) == 0) return;
    const std::string cause = error_text(errno);
    throw InputError("cannot write " + quote(name_) + " from every node: " + cause +
                     ": put it on a shared file system");
  });
  file_ = ranks.transport().open(path);
  if (!ranks.is_root()) unfinished_.emplace(path);
}

template <Real T>
void ParallelNpyWriter<T>::write(std::int64_t row, std::int64_t column, std::span<const T> values) {
  try {
    file_->write_at(std::ssize(header_) + (row * columns_ + column) * item_size_, std::as_bytes(values));
  } catch (const Error& error) {
    throw InputError("cannot write " + quote(name_) + ": " + error.what());
  }
}

template <Real T>
void ParallelNpyWriter<T>::finish() {
  ranks_.agree([&] { file_->close(); });
  if (unfinished_) unfinished_->release();
  ranks_.on_root([&] { output_->write_at(0, std::as_bytes(std::span(header_))); });
}

template class ParallelNpyWriter<float>;
template class ParallelNpyWriter<double>;

}  // namespace wavebench::mpi
