// What the reader of one tool's JSON provides, and what such readers share.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "results/json_fields.h"
#include "results/result_file.h"

namespace wavebench {

/// It is given the items of the file's one long list in turn, so that a large file is never held as a tree.
class FormatReader {
 public:
  virtual ~FormatReader() = default;

  virtual void take(const JsonFields& item) = 0;
  /// `file` is the top level, without those items.
  virtual ResultFile finish(const JsonFields& file) = 0;
};

struct ResultFormat {
  const char* list;  ///< The top-level key of its long list.
  bool (*owns_item)(const JsonFields& item);
  /// For a file whose list does not tell, because it is empty or starts with an item that no format owns.
  bool (*owns_file)(const JsonFields& file, bool is_empty);
  std::unique_ptr<FormatReader> (*make_reader)();
};

template <class Reader>
std::unique_ptr<FormatReader> make_format_reader() {
  return std::make_unique<Reader>();
}

extern const ResultFormat google_benchmark_format;  ///< Ours is a special case of it.
extern const ResultFormat hyperfine_format;
extern const ResultFormat nvbench_format;
extern const ResultFormat pytest_benchmark_format;

/// Tools let two benchmarks have one name, and their times must not be pooled. Numbers count from 1.
inline std::string numbered_name(const std::string& name, std::size_t number) {
  return number == 1 ? name : name + " #" + std::to_string(number);
}

/// Gives each use of a name its number.
class Namesakes {
 public:
  std::string next(const std::string& name) { return numbered_name(name, ++uses_[name]); }

 private:
  std::unordered_map<std::string, std::size_t> uses_;
};

/// Adds a copy of `model` for each sample. Times that were taken back to back are not independent, so a long
/// series is cut into stretches, and a sample is the mean of one.
void add_series(const Entry& model, std::span<const double> seconds, std::vector<Entry>& entries);

}  // namespace wavebench
