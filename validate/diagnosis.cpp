#include "validate/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/parallel_rows.h"
#include "core/text.h"
#include "validate/fault_catalogue.h"
#include "validate/suspect_row.h"
#include "validate/tile_fault.h"

namespace wavebench {
namespace {

using std::to_string;
using Indices = std::vector<std::int64_t>;

// On fewer samples, or nearer the limit, a model may fit by chance.
constexpr std::int64_t least_samples = 8;
constexpr double least_error_ratio = 8;
constexpr std::size_t masks_listed = 5;

class Diagnosis {
 public:
  explicit Diagnosis(const StoredOutput& output)
      : output_(output), bank_(output.bank.rounded(output.precision)) {
    const AccuracyRule rule = output.rule();
    std::vector<std::optional<SuspectRow>> rows(static_cast<std::size_t>(bank_.size()));
    for_each_row(bank_.size(), output.threads,
                 [&](std::int64_t index) { rows[index].emplace(output, bank_, rule, index); });
    for (const auto& row : rows) {
      if (row && row->census().error_ratio > 1) wrong_.push_back(*row);
    }
  }

  void explain(CheckResult& result) const {
    if (wrong_.empty()) return;
    // A count of unwritten samples does not say where they are, so a period may follow it.
    if (total(&Census::not_finite) > 0) {
      result.cause = not_finite();
    } else {
      if (worst().census().error_ratio < least_error_ratio || output_.range.size() < least_samples) return;
      result.cause = zeros();
      if (result.cause.empty()) {
        result.cause = exact_cause();
        if (!result.cause.empty()) return;
      }
    }
    const TileFault fault = find_tile_fault(wrong_, output_);
    if (fault.rows.empty()) return;
    result.cause += (result.cause.empty() ? "" : "; ") + sentence(fault.rows, fault.words);
    result.shows_period = true;
  }

 private:
  std::string exact_cause() const {
    for (const auto attempt : {&Diagnosis::misplaced_rows, &Diagnosis::known_fault, &Diagnosis::narrow_values,
                               &Diagnosis::only_edges, &Diagnosis::only_f32}) {
      if (std::string found = (this->*attempt)(); !found.empty()) return found;
    }
    return "";
  }

  const SuspectRow& worst() const {
    return *std::ranges::max_element(wrong_, {}, [](const auto& row) { return row.census().error_ratio; });
  }

  std::int64_t total(std::int64_t Census::*count) const {
    std::int64_t sum = 0;
    for (const SuspectRow& row : wrong_) sum += row.census().*count;
    return sum;
  }

  /// The wrong rows of which `holds` is true, or none unless the worst is among them.
  template <class Predicate>
  Indices rows_where(const Predicate& holds) const {
    Indices rows;
    if (!holds(worst())) return rows;
    for (const SuspectRow& row : wrong_) {
      if (&row == &worst() || holds(row)) rows.push_back(row.index());
    }
    return rows;
  }

  std::string subject(const Indices& rows) const {
    if (std::ssize(rows) == bank_.size()) return rows.size() == 1 ? "the row is" : "every row is";
    if (rows.size() == 1) return "the row of mask " + to_string(rows[0]) + " is";
    Indices even;
    for (std::int64_t index = 0; index < bank_.size(); ++index) {
      if (bank_.length(index) % 2 == 0) even.push_back(index);
    }
    if (rows == even) return "the rows of the masks of even length are";
    std::vector<std::string> names;
    for (const std::int64_t index : std::span(rows).first(std::min(masks_listed, rows.size())))
      names.push_back(to_string(index));
    if (rows.size() > masks_listed) names.emplace_back("...");
    return to_string(rows.size()) + " of " + to_string(bank_.size()) + " rows (masks " + join(names, ", ") +
           ") are";
  }

  /// Empty for no rows. It owns up to the wrong rows that it does not explain.
  std::string sentence(const Indices& rows, const std::string& fault) const {
    if (rows.empty()) return "";
    const std::size_t others = wrong_.size() - rows.size();
    return subject(rows) + " " + fault +
           (others == 0 ? "" : "; that does not explain " + to_string(others) + " more");
  }

  std::string count_of_samples(std::int64_t count) const {
    return to_string(count) + " of " + to_string(bank_.size() * output_.range.size()) + " samples " +
           (count == 1 ? "is" : "are");
  }

  std::string not_finite() const {
    const std::int64_t count = total(&Census::not_finite);
    const std::int64_t others = total(&Census::wrong) - count;
    return count_of_samples(count) + " NaN or infinite (never written, or made from such a value)" +
           (others == 0 ? ", and no other is wrong" : ", and " + to_string(others) + " more wrong");
  }

  std::string zeros() const {
    const std::int64_t count = total(&Census::wrong_zeros);
    if (count == 0 || count != total(&Census::wrong)) return "";
    const std::string edges = only_edges();
    return count_of_samples(count) + " wrongly zero, as if never written, and no other is wrong" +
           (edges.empty() ? "" : "; " + edges);
  }

  /// The mask whose right row this is. The mirror image comes first, in case masks repeat.
  std::optional<std::int64_t> source_of(const SuspectRow& row) const {
    for (std::int64_t step = 0; step < bank_.size(); ++step) {
      const std::int64_t index = (bank_.size() - 1 - row.index() + step) % bank_.size();
      const RowModel model{bank_.slice(index, 1)};
      if (index != row.index() && row.fits_worst_sample(model) && row.fits(model)) return index;
    }
    return std::nullopt;
  }

  std::string misplaced_rows() const {
    bool is_mirrored = true;
    std::string example;
    const Indices rows = rows_where([&](const SuspectRow& row) {
      const auto source = source_of(row);
      if (!source) return false;
      is_mirrored = is_mirrored && *source == bank_.size() - 1 - row.index();
      if (example.empty())
        example = "row " + to_string(row.index()) + " belongs to mask " + to_string(*source);
      return true;
    });
    const bool is_reversed = is_mirrored && std::ssize(rows) >= bank_.size() - 1;
    return sentence(rows, "out of order (" + (is_reversed ? "the last mask comes first" : example) + ")");
  }

  /// Empty unless `fault` explains the worst row.
  std::vector<ExplainedRow> explained_by(const KnownFault& fault) const {
    const auto fitted = [&](const SuspectRow& row) -> std::optional<RowModel> {
      auto model = row.adjusted(fault.model(row.mask(), row.index()), fault.is_shifted, fault.is_scaled);
      return model && row.fits(*model) ? model : std::nullopt;
    };
    std::vector<ExplainedRow> rows;
    const std::optional<RowModel> first = fitted(worst());
    if (!first) return rows;
    for (const SuspectRow& row : wrong_) {
      // One shift and one gain for all is the simpler account.
      RowModel alike = fault.model(row.mask(), row.index());
      alike.shift = first->shift;
      alike.gain = first->gain;
      if (const auto model = row.fits(alike) ? alike : fitted(row)) rows.push_back({row.index(), *model});
    }
    return rows;
  }

  /// The fault that explains most rows, with the fewest mistakes. Symmetric masks make some faults look
  /// alike, and then each is named.
  std::string known_fault() const {
    const std::vector<KnownFault> faults = known_faults(output_);
    Indices best;
    std::vector<std::string> accounts;
    for (int size = 1; size <= largest_fault && best.size() < wrong_.size(); ++size) {
      const std::size_t by_smaller_faults = best.size();
      for (const KnownFault& fault : faults) {
        if (fault.size() != size) continue;
        const std::vector<ExplainedRow> rows = explained_by(fault);
        if (rows.size() <= by_smaller_faults) continue;
        Indices indices(rows.size());
        std::ranges::transform(rows, indices.begin(), &ExplainedRow::index);
        if (indices.size() > best.size()) {
          best = indices;
          accounts.clear();
        }
        if (indices == best) accounts.push_back(describe(fault, rows, output_));
      }
    }
    return sentence(best, join(accounts, " or, what is the same here, "));
  }

  std::string narrow_values() const {
    for (const NarrowFormat& format : formats_below(output_.precision)) {
      const Indices rows = rows_where([&](const SuspectRow& row) { return row.is_rounded_to(format.bits); });
      if (!rows.empty())
        return sentence(rows,
                        std::string("of lower precision (the results were rounded to ") + format.name + ")");
    }
    return "";
  }

  std::string only_edges() const {
    std::int64_t head = 0;
    std::int64_t tail = 0;
    const Indices rows = rows_where([&](const SuspectRow& row) {
      const Census& census = row.census();
      const std::int64_t reach = std::min(row.mask().length(0), output_.range.size() / 3);
      // A few stray samples that happen to lie near an end are no fault of the edges.
      if (census.wrong == 0 || std::max(census.head, census.tail) > reach ||
          2 * census.wrong < census.head + census.tail)
        return false;
      head = std::max(head, census.head);
      tail = std::max(tail, census.tail);
      return true;
    });
    std::vector<std::string> ends;
    if (head > 0) ends.push_back("the first " + to_string(head));
    if (tail > 0) ends.push_back("the last " + to_string(tail));
    return sentence(rows, "wrong only at the edges, within " + join(ends, " and ") + " of the samples");
  }

  /// Errors all over a row, and of the size that f32 arithmetic leaves.
  std::string only_f32() const {
    if (output_.precision != Precision::f64) return "";
    constexpr double f32_limit = epsilon(Precision::f32) / epsilon(Precision::f64);
    constexpr double least_f32_errors = f32_limit / 10000;
    const Indices rows = rows_where([&](const SuspectRow& row) {
      const Census& census = row.census();
      const double ratio = census.error_ratio * output_.tolerance;
      return ratio >= least_f32_errors && ratio <= f32_limit && 2 * census.wrong > output_.range.size();
    });
    return sentence(rows, "of lower precision (right by the rule for f32, but not for f64)");
  }

  const StoredOutput& output_;
  MaskBank bank_;
  std::vector<SuspectRow> wrong_;
};

}  // namespace

void diagnose(const StoredOutput& output, CheckResult& result) {
  try {
    Diagnosis(output).explain(result);
  } catch (const std::exception&) {
    result.cause.clear();  // A lack of memory, say, must not turn the failure into a skip or an error.
  }
}

}  // namespace wavebench
