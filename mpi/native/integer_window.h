#pragma once

#include "mpi/native/native_transport.h"

namespace wavebench::mpi::detail {

/// 64-bit integers on every rank, at first 0. An operation is complete on return, unless it says otherwise.
class IntegerWindow {
 public:
  enum class Epochs { one_for_all, callers };

  /// `count` may differ between ranks. With Epochs::callers, only get() may be used.
  IntegerWindow(NativeTransport& ranks, std::int64_t count, Epochs epochs = Epochs::one_for_all);

  MPI_Win get() const { return window_.get(); }

  /// Returns the value before. It is atomic only with respect to other swaps of that place.
  std::int64_t swap(int rank, int place, std::int64_t value) const;

  void flush(int rank) const { WAVEBENCH_MPI_CALL(MPI_Win_flush, rank, get()); }

 private:
  Window window_;
};

}  // namespace wavebench::mpi::detail
