#include "validate/tile_fault.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "validate/row_list.h"

namespace wavebench {
namespace {

using std::to_string;

// What a halo leaves out under a tap of less than this part of the largest may stay within the error limit.
constexpr double least_telling_tap = 1e-3;

struct RepeatingRow {
  std::int64_t index;
  const SuspectRow* row;
  TilePattern pattern;
  bool is_proven;  ///< If not, the pattern is another row's.
};

using RepeatingRows = std::span<const RepeatingRow>;

/// A row with few wrong tiles proves no period, or a multiple of the true one, so it may share the clearest.
std::vector<RepeatingRow> repeating_rows(std::span<const SuspectRow> wrong, const StoredOutput& output) {
  std::vector<std::optional<TilePattern>> own;
  std::optional<TilePattern> clearest;
  for (const SuspectRow& row : wrong) {
    auto& pattern = own.emplace_back(row.periods().pattern());
    if (pattern && row.census().not_finite == 0 &&
        signal_has_period(output.signal, output.range, pattern->period))
      pattern.reset();
    if (pattern && (!clearest || pattern->wrong_tiles > clearest->wrong_tiles)) clearest = pattern;
  }
  std::vector<RepeatingRow> rows;
  if (!clearest) return rows;
  for (std::size_t i = 0; i < wrong.size(); ++i) {
    const bool is_doubtful = !own[i] || (own[i]->is_sparse() && own[i]->period != clearest->period);
    if (is_doubtful && wrong[i].periods().agrees_with(*clearest)) {
      rows.push_back({wrong[i].index(), &wrong[i], *clearest, false});
    } else if (own[i]) {
      rows.push_back({wrong[i].index(), &wrong[i], *own[i], true});
    }
  }
  return rows;
}

std::string samples_text(std::int64_t count) {
  return to_string(count) + (count == 1 ? " sample" : " samples");
}

enum class TileEnd { left, right };

class TileFaultWords {
 public:
  /// Tiles are counted from the start of the range, unless sample 0 puts more errors at their ends.
  TileFaultWords(RepeatingRows rows, SampleRange range) : rows_(rows), range_(range), origin_(range.begin) {
    if (rows_at_ends(0) > rows_at_ends(origin_)) origin_ = 0;
    is_at_ends_ = rows_at_ends(origin_) == std::ssize(rows_);
  }

  std::string text() const {
    return "wrong with " + period() + ", only in " + place() + " of each tile" + remarks() +
           ", which suggests " + suspects();
  }

 private:
  std::int64_t rows_at_ends(std::int64_t origin) const {
    return std::ranges::count_if(rows_,
                                 [&](const auto& row) { return row.pattern.touches_tile_end(origin); });
  }

  /// The samples of a row's window at that end of a tile.
  std::int64_t depth(const RepeatingRow& row, TileEnd end) const {
    const std::int64_t last = modulo(-row.pattern.offset(origin_), row.pattern.period);
    return end == TileEnd::right ? last : row.pattern.width - last;
  }

  std::int64_t deepest(TileEnd end) const {
    std::int64_t most = 0;
    for (const RepeatingRow& row : rows_) most = std::max(most, depth(row, end));
    return most;
  }

  std::string period() const {
    const std::int64_t first = rows_[0].pattern.period;
    if (std::ranges::all_of(rows_, [&](const auto& row) { return row.pattern.period == first; }))
      return "a period of " + samples_text(first);
    return "a period that differs from row to row (" +
           list_by_row(rows_, [](const auto& row) { return samples_text(row.pattern.period); }) + ")";
  }

  std::string place() const {
    if (is_at_ends_) {
      std::vector<std::string> ends;
      if (const auto first = deepest(TileEnd::left)) ends.push_back("the first " + to_string(first));
      if (const auto last = deepest(TileEnd::right)) ends.push_back("the last " + to_string(last));
      return join(ends, " and ");
    }
    const auto offsets = [&](const RepeatingRow& row) {
      const std::int64_t first = row.pattern.offset(origin_);
      if (row.pattern.width == 1) return "sample " + to_string(first);
      return "samples " + to_string(first) + ".." +
             to_string((first + row.pattern.width - 1) % row.pattern.period);
    };
    if (std::ranges::all_of(rows_, [&](const auto& row) { return offsets(row) == offsets(rows_[0]); }))
      return offsets(rows_[0]);
    return "a part (" + list_by_row(rows_, offsets) + ")";
  }

  std::string remarks() const {
    std::vector<std::string> parts;
    if (range_.begin != 0) parts.push_back("counting from sample " + to_string(origin_));
    TilePattern all;
    for (const RepeatingRow& row : rows_) {
      if (!row.is_proven) continue;
      all.tiles += row.pattern.tiles;
      all.wrong_tiles += row.pattern.wrong_tiles;
    }
    if (all.is_sparse())
      parts.push_back(to_string(all.wrong_tiles) + " of " + to_string(all.tiles) + " tiles are affected");
    return parts.empty() ? "" : " (" + join(parts, "; ") + ")";
  }

  /// A halo that is k samples short spoils k outputs, the innermost through the mask's end tap alone.
  static bool shows_whole_depth(const SuspectRow& row, TileEnd end) {
    if (row.census().not_finite > 0) return true;
    const MaskBank& mask = row.mask();
    double largest = 0;
    for (std::int64_t k = 0; k < mask.length(0); ++k) largest = std::max(largest, std::abs(mask.tap(0, k)));
    return std::abs(mask.tap(0, end == TileEnd::right ? 0 : mask.length(0) - 1)) >=
           least_telling_tap * largest;
  }

  std::string shortfall(TileEnd end) const {
    const std::int64_t most = deepest(end);
    const auto is_deepest = [&](const RepeatingRow& row) { return depth(row, end) == most; };
    const bool is_known = std::ranges::any_of(rows_, [&](const auto& row) {
      return row.is_proven && is_deepest(row) && shows_whole_depth(*row.row, end);
    });
    const char* const bound = !is_known                                ? "at least "
                              : std::ranges::all_of(rows_, is_deepest) ? ""
                                                                       : "up to ";
    return std::string(end == TileEnd::left ? "on the left by " : "on the right by ") + bound +
           samples_text(most);
  }

  /// A halo reaches no further than its mask, and spoils all the outputs that it reaches.
  bool halo_could_explain() const {
    const auto width = [](const RepeatingRow& row) { return row.pattern.width; };
    const std::int64_t widest = width(*std::ranges::max_element(rows_, {}, width));
    return is_at_ends_ && std::ranges::any_of(rows_, [&](const RepeatingRow& row) {
             return row.is_proven && width(row) == widest && row.pattern.is_filled &&
                    widest <= row.row->mask().length(0) && 2 * widest <= row.pattern.period;
           });
  }

  std::string suspects() const {
    if (std::ranges::all_of(
            rows_, [](const auto& row) { return row.row->census().wrong_zeros == row.row->census().wrong; }))
      return "a loop or a bounds check that leaves them out";
    if (!halo_could_explain()) return "a missing barrier, or outputs that are never written";
    std::vector<std::string> sides;
    for (const TileEnd end : {TileEnd::left, TileEnd::right}) {
      if (deepest(end) > 0) sides.push_back(shortfall(end));
    }
    return "a halo that is too short " + join(sides, " and ") +
           ", a missing barrier, or outputs that are never written";
  }

  RepeatingRows rows_;
  SampleRange range_;
  std::int64_t origin_;
  bool is_at_ends_;
};

}  // namespace

TileFault find_tile_fault(std::span<const SuspectRow> wrong, const StoredOutput& output) {
  const std::vector<RepeatingRow> rows = repeating_rows(wrong, output);
  TileFault fault;
  for (const RepeatingRow& row : rows) fault.rows.push_back(row.index);
  if (!rows.empty()) fault.words = TileFaultWords(rows, output.range).text();
  return fault;
}

}  // namespace wavebench
