#include "transform/transform_outputs.h"

#include "transform/picture/png_encoder.h"
#include "transform/picture/scalogram_picture.h"

namespace wavebench {

TransformFiles::TransformFiles(const TransformPaths& paths) {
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
  if (picture_) picture_->append(encode_png(draw_scalogram(*scalogram, record)));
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
TransformSink<T>::TransformSink(TransformFiles& files, const TransformRecord& record)
    : files_(files), record_(record) {
  const MaskBank& bank = record.plan.bank;
  if (OutputFile* file = files.array())
    array_.emplace(*file, bank.size(), record.columns(), bank.is_complex());
  if (files.has_picture()) scalogram_.emplace(record);
}

template <Real T>
void TransformSink<T>::add(std::int64_t mask, SampleRange range, std::span<const T> values) {
  if (scalogram_) scalogram_->add(mask, range, values);
  if (!array_) return;
  if (record_.hop == 1) return array_->write(mask, range.begin, values);
  const std::int64_t column = keep_columns(values, range, record_.hop, kept_);
  if (!kept_.empty()) array_->write(mask, column, kept_);
}

template <Real T>
void TransformSink<T>::commit() {
  if (array_) array_->write_header();
  files_.commit(record_, scalogram_ ? &*scalogram_ : nullptr);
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
