#include "mpi/native/integer_window.h"

#include <algorithm>

namespace wavebench::mpi::detail {
namespace {

// MPICH 4.0 finds a rank's part of a window in the wrong place unless the parts before it are multiples of 16
// bytes. Whole cache lines avoid that, and keep ranks that wait on their own parts from disturbing each
// other.
constexpr std::int64_t granule = 64;

std::int64_t padded_bytes(std::int64_t count) {
  return (count * std::int64_t{sizeof(std::int64_t)} / granule + 1) * granule;
}

class NativeCell final : public Cell {
 public:
  NativeCell(NativeTransport& ranks, int owner) : window_(ranks, 1), owner_(owner) {}

  std::int64_t load() override {
    std::int64_t value = 0;
    WAVEBENCH_MPI_CALL(MPI_Get, &value, 1, MPI_INT64_T, owner_, 0, 1, MPI_INT64_T, window_.get());
    window_.flush(owner_);
    return value;
  }

  void store(std::int64_t value) override {
    WAVEBENCH_MPI_CALL(MPI_Put, &value, 1, MPI_INT64_T, owner_, 0, 1, MPI_INT64_T, window_.get());
    window_.flush(owner_);
  }

 private:
  IntegerWindow window_;
  int owner_;
};

}  // namespace

IntegerWindow::IntegerWindow(NativeTransport& ranks, std::int64_t count, Epochs epochs)
    : window_(ranks.handle(), Window::Kind::distributed, padded_bytes(count), sizeof(std::int64_t)) {
  const int rank = ranks.membership().rank;
  WAVEBENCH_MPI_CALL(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, rank, 0, get());
  std::fill_n(window_.local(), padded_bytes(count), std::byte{0});
  WAVEBENCH_MPI_CALL(MPI_Win_unlock, rank, get());
  ranks.barrier();
  if (epochs == Epochs::one_for_all) window_.lock_all();
}

std::int64_t IntegerWindow::swap(int rank, int place, std::int64_t value) const {
  std::int64_t before = 0;
  WAVEBENCH_MPI_CALL(MPI_Fetch_and_op, &value, &before, MPI_INT64_T, rank, place, MPI_REPLACE, get());
  flush(rank);
  return before;
}

std::unique_ptr<Cell> NativeTransport::cell(int owner) { return std::make_unique<NativeCell>(*this, owner); }

}  // namespace wavebench::mpi::detail
