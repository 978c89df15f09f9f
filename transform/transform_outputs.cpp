#include "transform/transform_outputs.h"

#include <filesystem>

#include "core/text.h"
#include "transform/picture/scalogram_picture.h"
#include "transform/rank_steps.h"

namespace wavebench {
namespace {

/// Whether writing one would replace the other, or mix with it.
bool is_same_output(const std::string& first, const std::string& second) {
  namespace fs = std::filesystem;
  const auto place = [](const std::string& path) {
    std::error_code unreachable;
    const fs::path found =
        fs::weakly_canonical(fs::absolute(path == "-" ? "/dev/stdout" : path), unreachable);
    return unreachable ? fs::path(path) : found;
  };
  return !first.empty() && !second.empty() && place(first) == place(second) && place(first) != "/dev/null";
}

}  // namespace

TransformFiles::TransformFiles(const TransformPaths& paths) {
  if (is_same_output(paths.array, paths.picture))
    throw InputError("--out and --png both name " + quote(paths.array) + ": give each its own file");
  if (!paths.array.empty()) array_.emplace(paths.array);
  if (!record_path().empty()) record_.emplace(record_path());
  if (!paths.picture.empty()) picture_.emplace(paths.picture);
}

// Added to the whole name, because "run.json" beside "run.npy" may well be someone's results or masks.
std::string TransformFiles::record_path() const {
  return array_ && !array_->target().empty() ? array_->target() + ".json" : "";
}

void TransformFiles::commit(const TransformRecord& record, const Scalogram* scalogram) {
  if (record_) record_->append(to_json(record));
  if (picture_) picture_->append(draw_scalogram(*scalogram, record).png());
  // A full disk must show before any older file is replaced.
  if (picture_) picture_->prepare();
  if (array_ && record_) {
    array_->commit_with(*record_);
  } else if (array_) {
    array_->commit();
  }
  if (picture_) picture_->commit();
}

template <Real T>
TransformSink<T>::TransformSink(const mpi::Communicator& ranks, const TransformPaths& paths,
                                TransformFiles* files, const TransformRecord& record)
    : ranks_(ranks), files_(files), record_(record) {
  if (!paths.picture.empty()) scalogram_.emplace(record);
  if (paths.array.empty()) return;
  if (ranks.size() == 1) {
    own_array_.emplace(*files->array(), record.shape(), record.is_complex());
  } else {
    shared_array_.emplace(ranks, ranks.is_root() ? files->array() : nullptr, record.shape(),
                          record.is_complex());
  }
}

template <Real T>
void TransformSink<T>::add(std::int64_t row, SampleRange range, std::span<const T> values) {
  if (scalogram_) scalogram_->add(row, range, values);
  if (!own_array_ && !shared_array_) return;
  std::int64_t column = range.begin;
  if (wanted() != record_.reduction) {
    column = keep_columns(values, range, record_.reduction.hop, kept_);
    values = kept_;
  }
  if (values.empty()) return;
  if (own_array_) own_array_->write(row, column, values);
  if (shared_array_) shared_array_->write(row, column, values);
}

template <Real T>
void TransformSink<T>::commit() {
  if (own_array_) own_array_->write_header();
  if (shared_array_) shared_array_->finish();
  if (scalogram_) ranks_.allreduce(scalogram_->cells(), scalogram_->cells(), mpi::Reduce::max);
  on_first_rank(ranks_, [&] { files_->commit(record_, scalogram_ ? &*scalogram_ : nullptr); });
}

template <Real T>
std::int64_t keep_columns(std::span<const T> values, SampleRange range, std::int64_t hop,
                          std::vector<T>& kept) {
  const Reduction reduction{hop};
  const auto components = static_cast<int>(std::ssize(values) / range.size());
  const SampleRange columns{reduction.columns_before(range.begin), reduction.columns_before(range.end)};
  kept.resize(static_cast<std::size_t>(columns.size() * components));
  if (!kept.empty())
    reduce_samples(reduction, components, &values[(columns.begin * hop - range.begin) * components],
                   columns.size(), kept.data());
  return columns.begin;
}

template class TransformSink<float>;
template class TransformSink<double>;
template std::int64_t keep_columns(std::span<const float>, SampleRange, std::int64_t, std::vector<float>&);
template std::int64_t keep_columns(std::span<const double>, SampleRange, std::int64_t, std::vector<double>&);

}  // namespace wavebench
