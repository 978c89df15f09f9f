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
  const MaskBank& bank = record.plan.bank;
  if (ranks.size() == 1) {
    own_array_.emplace(*files->array(), bank.size(), record.columns(), bank.is_complex());
  } else {
    shared_array_.emplace(ranks, ranks.is_root() ? files->array() : nullptr, bank.size(), record.columns(),
                          bank.is_complex());
  }
}

template <Real T>
void TransformSink<T>::add(std::int64_t mask, SampleRange range, std::span<const T> values) {
  if (scalogram_) scalogram_->add(mask, range, values);
  if (!own_array_ && !shared_array_) return;
  std::int64_t column = range.begin;
  if (record_.hop > 1) {
    column = keep_columns(values, range, record_.hop, kept_);
    values = kept_;
  }
  if (values.empty()) return;
  if (own_array_) own_array_->write(mask, column, values);
  if (shared_array_) shared_array_->write(mask, column, values);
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
  const auto columns_before = [hop](std::int64_t sample) {
    return sample / hop + (sample % hop != 0 ? 1 : 0);
  };
  const std::int64_t components = std::ssize(values) / range.size();
  kept.clear();
  for (std::int64_t column = columns_before(range.begin); column < columns_before(range.end); ++column) {
    const T* sample = values.data() + (column * hop - range.begin) * components;
    for (std::int64_t part = 0; part < components; ++part) kept.push_back(sample[part]);
  }
  return columns_before(range.begin);
}

template class TransformSink<float>;
template class TransformSink<double>;
template std::int64_t keep_columns(std::span<const float>, SampleRange, std::int64_t, std::vector<float>&);
template std::int64_t keep_columns(std::span<const double>, SampleRange, std::int64_t, std::vector<double>&);

}  // namespace wavebench
