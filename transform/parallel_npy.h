#pragma once

#include <optional>
#include <vector>

#include "core/precision.h"
#include "mpi/communicator.h"
#include "system/output_file.h"

namespace wavebench::mpi {

/// One NPY file that every rank writes pieces of, through MPI-IO. The pieces go to rank 0's hidden
/// unfinished file, which has no header until finish(): a job that dies leaves nothing that looks complete.
template <Real T>
class ParallelNpyWriter {
 public:
  /// Collective. Rank 0 gives `file`, and the others null. Every rank throws InputError unless it is a
  /// regular file, with room enough, that all of them can reach.
  ParallelNpyWriter(const Communicator& ranks, OutputFile* file, std::int64_t rows, std::int64_t columns,
                    bool is_complex);
  /// The last axis counts the columns, and the others together the rows.
  ParallelNpyWriter(const Communicator& ranks, OutputFile* file, const std::vector<std::int64_t>& shape,
                    bool is_complex);

  /// Writes from that item on. A complex item is two values.
  void write(std::int64_t row, std::int64_t column, std::span<const T> values);
  /// Collective. Rank 0 writes the header once every rank has closed the file, and may then commit it.
  void finish();

 private:
  Communicator ranks_;
  OutputFile* output_;
  std::string name_;
  std::string header_;
  std::int64_t columns_;
  std::int64_t item_size_;
  /// On the ranks but 0. Once a signal has ended one rank, a launcher kills the rest before they can tidy up.
  std::optional<UnfinishedFile> unfinished_;
  std::unique_ptr<detail::File> file_;
};

}  // namespace wavebench::mpi
