// The files that a transform leaves: the array, its record in JSON, and a picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/npy.h"
#include "transform/parallel_npy.h"
#include "transform/picture/scalogram.h"
#include "transform/transform_record.h"
#include "transform/transform_request.h"

namespace wavebench {

/// Nothing appears under its name before commit(). Every failure is an InputError.
class TransformFiles {
 public:
  /// Fails now if a file cannot be written, so open them before long work.
  explicit TransformFiles(const TransformPaths& paths);

  /// Null unless there is an array. Whoever fills it writes its header too.
  OutputFile* array() { return array_ ? &*array_ : nullptr; }
  /// Where the record goes. Empty unless the array goes to a regular file.
  std::string record_path() const;

  /// Writes the record and the picture, which needs `scalogram`, and gives every file its name.
  void commit(const TransformRecord& record, const Scalogram* scalogram);

 private:
  std::optional<OutputFile> array_;
  std::optional<OutputFile> record_;
  std::optional<OutputFile> picture_;
};

/// Takes a transform's rows, piece by piece and in any order, into its files. Making and committing it are
/// collective.
template <Real T>
class TransformSink {
 public:
  /// Rank 0 gives `files`, which it opened at `paths`, and the others null.
  TransformSink(const mpi::Communicator& ranks, const TransformPaths& paths, TransformFiles* files,
                const TransformRecord& record);

  /// What it must be given. A picture shows every sample, so the hop is then taken here.
  Reduction wanted() const { return {scalogram_ ? 1 : record_.reduction.hop, record_.reduction.output}; }
  /// As a RowSink.
  void add(std::int64_t row, SampleRange range, std::span<const T> values);
  void commit();

 private:
  mpi::Communicator ranks_;
  TransformFiles* files_;
  const TransformRecord& record_;
  std::optional<NpyWriter<T>> own_array_;                  ///< A single process writes this one,
  std::optional<mpi::ParallelNpyWriter<T>> shared_array_;  ///< and several ranks this one.
  std::optional<Scalogram> scalogram_;
  std::vector<T> kept_;
};

/// Of `values`, which hold the samples of `range`, copies to `kept` those whose index is a multiple of `hop`.
/// Returns the column of the first.
template <Real T>
std::int64_t keep_columns(std::span<const T> values, SampleRange range, std::int64_t hop,
                          std::vector<T>& kept);

}  // namespace wavebench
