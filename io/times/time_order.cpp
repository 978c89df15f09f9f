#include "io/times/time_order.h"

#include <algorithm>
#include <cmath>

#include "core/median.h"
#include "core/time_units.h"
#include "io/text/text_cells.h"
#include "io/times/time_forms.h"

namespace wavebench {
namespace {

using Places = std::vector<std::size_t>;

// A missing row doubles a step. Rounding, jitter and the lengths of months change it by less.
constexpr double most_growth = 1.75;
// A form that fails more often is the wrong one.
constexpr int most_damaged_times = 16;

struct Moment {
  double time;  ///< Since the first row's, or NaN.
  std::size_t row;
};

/// Each list holds the places of the moments that such a step leads to. A step to or from NaN is in none.
struct Steps {
  Places back, repeats, jumps;

  explicit Steps(const std::vector<Moment>& moments) {
    const auto step_to = [&](std::size_t i) { return moments[i].time - moments[i - 1].time; };
    std::vector<double> forward;
    for (std::size_t i = 1; i < moments.size(); ++i) {
      if (step_to(i) > 0) forward.push_back(step_to(i));
      if (step_to(i) <= 0) (step_to(i) < 0 ? back : repeats).push_back(i);
    }
    if (forward.size() % 2 == 0) forward.push_back(0);  // Of two middle steps, the longer may be a gap.
    const double usual = median(std::move(forward));
    for (std::size_t i = 1; i < moments.size(); ++i) {
      if (step_to(i) > usual * most_growth || (step_to(i) > 0 && step_to(i) < usual / most_growth))
        jumps.push_back(i);
    }
  }
  std::size_t uneven() const { return back.size() + repeats.size() + jumps.size(); }
};

/// The times as one form reads them.
struct Reading {
  TimeForm form;
  long double origin = 0;
  std::vector<Moment> moments{};
  Places unread{};  ///< Rows.
  bool has_year = false;
  bool is_tied = false;          ///< With another form, which gives other steps.
  const char* change = nullptr;  ///< What `arrange` did to the rows.
  std::size_t faults = SIZE_MAX;

  /// Whether the form lasts to the end.
  bool read(std::string_view texts) {
    std::optional<long double> last;
    for (int damaged = 0; !texts.empty(); texts.remove_prefix(texts.find('\n') + 1)) {
      const std::string_view text = texts.substr(0, texts.find('\n'));
      std::optional<long double> time = form.read(text);
      if (!time) unread.push_back(moments.size());
      if (!time && !is_missing(text) && ++damaged > most_damaged_times) return false;
      if (time && !last) origin = *time;
      // Past midnight, or into another century: the shorter way round is the right one.
      if (time && last && form.cycle > 0) *time -= form.cycle * std::ceil((*time - *last) / form.cycle - 0.5);
      if (time) last = time;
      moments.push_back({time ? static_cast<double>(*time - origin) : NAN, moments.size()});
    }
    return true;
  }

  /// Sorting would interleave an hour that the clocks repeat, or several trials, so it must make the steps
  /// more even. Times with no year may start again, and then it must make most of them even.
  void arrange(bool may_sort) {
    Steps steps(moments);
    if (4 * steps.back.size() > 3 * (moments.size() - 1 - steps.repeats.size() - unread.size())) {
      std::ranges::reverse(moments);
      steps = Steps(moments);
      change = "the rows are newest first, so they were reversed";
    }
    faults = steps.uneven() + 2 * unread.size();
    if (steps.back.empty() || !unread.empty() || !may_sort) return;
    std::vector<Moment> sorted = moments;
    std::ranges::stable_sort(sorted, {}, &Moment::time);
    const std::size_t left = Steps(sorted).uneven();
    if (left >= faults || (!has_year && 4 * left > moments.size())) return;
    moments = std::move(sorted);
    change = "the rows are not in time order, so they were sorted";
    faults = left + 1;  // A form that needs no sorting is more likely.
  }

  double span() const { return moments.back().time - moments.front().time; }
};

/// By the form that gives the evenest steps: day first or month first, say. No moments if no form reads them.
Reading best_reading(std::string_view texts, const std::vector<TimeForm>& forms, double unit) {
  Reading best;
  for (const TimeForm& form : forms) {
    Reading reading{form};
    if (!reading.read(texts)) continue;
    reading.has_year = form.pattern ? form.cycle == 0 : unit == year_seconds;
    // Plain hours, days or months may start again with each day, month or year.
    reading.arrange(reading.has_year || form.pattern || unit < 3600);
    if (reading.faults == best.faults && form.pattern && reading.span() != best.span()) best.is_tied = true;
    if (reading.faults < best.faults) best = std::move(reading);
  }
  return best;
}

/// The first row that has the time of an earlier one under another label, if many rows do. A status that
/// changes now and then within a coarse time does not count.
std::optional<std::size_t> second_series(std::vector<Moment> moments,
                                         const std::vector<std::uint32_t>& labels) {
  std::erase_if(moments, [](const Moment& moment) { return std::isnan(moment.time); });
  std::ranges::sort(moments, {}, [](const Moment& moment) { return std::pair(moment.time, moment.row); });
  Places rows;
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < moments.size(); ++i) {
    if (moments[i].time != moments[i - 1].time) continue;
    ++repeats;
    if (labels[moments[i].row] != labels[moments[i - 1].row]) rows.push_back(moments[i].row);
  }
  return 4 * rows.size() > moments.size() && 10 * rows.size() > 9 * repeats
             ? std::optional(std::ranges::min(rows))
             : std::nullopt;
}

}  // namespace

void TimeOrder::add(std::string_view time, std::string_view label, std::int64_t line) {
  (texts_ += time) += '\n';
  lines_.push_back(line);
  labels_.push_back(static_cast<std::uint32_t>(std::hash<std::string_view>()(label)));
}

std::string TimeOrder::text_of(std::size_t row) const {
  std::size_t begin = 0;
  for (; row > 0; --row) begin = texts_.find('\n', begin) + 1;
  return texts_.substr(begin, texts_.find('\n', begin) - begin);
}

bool TimeOrder::apply(const SignalOptions& options, const InputFile& file, SignalFile& signal) const {
  const std::size_t rows = lines_.size();
  if (rows < 2) return false;
  std::vector<std::string>& notes = signal.notes;
  const auto line_of = [&](std::size_t row) { return "line " + std::to_string(lines_[row]); };
  std::vector<TimeForm> forms = forms_of(text_of(0));
  if (forms.empty()) forms = forms_of(text_of(rows - 1));
  Reading best = best_reading(texts_, forms, unit_);
  if (best.moments.empty()) {
    notes.push_back("the times, such as " + quote_cell(text_of(0)) +
                    ", could not all be read, so the order and spacing were not checked");
    return false;
  }

  if (best.change != nullptr && options.keep_order) {
    std::ranges::sort(best.moments, {}, &Moment::row);
  } else if (best.change != nullptr) {
    notes.push_back(best.change + (": the first sample is from " + line_of(best.moments[0].row)) +
                    ". --keep-order leaves them as they are");
    const std::vector<double> in_file = signal.samples;
    for (std::size_t i = 0; i < in_file.size(); ++i)
      signal.samples[i] = in_file[i - i % rows + best.moments[i % rows].row];
  }
  const Steps steps(best.moments);
  const bool may_repeat = !steps.repeats.empty() || !steps.back.empty();
  if (const auto row = may_repeat ? second_series(best.moments, labels_) : std::nullopt) {
    const std::string problem = "holds several series: its times repeat from " + line_of(*row) +
                                ", beside other labels. Keep the rows of one series";
    if (options.column.empty() && !options.all_channels)
      file.refuse(problem + " or, to take every row as a sample, give --column");
    notes.push_back("the file " + problem);
  }
  const auto note = [&](const Places& places, const char* verb, const char* outcome) {
    if (places.empty()) return;
    const std::size_t row = best.moments[places[0]].row;
    const std::string more =
        places.size() > 1 ? " (the first of " + std::to_string(places.size()) + " places)" : "";
    const std::string from = &places == &steps.repeats
                                 ? ""
                                 : "from " + quote_cell(text_of(best.moments[places[0] - 1].row)) + " to ";
    notes.push_back("the times " + (verb + from) + quote_cell(text_of(row)) + " at " + line_of(row) + more +
                    outcome);
  };
  note(steps.back, "go back ", ", yet the rows were left in that order");
  note(steps.repeats, "repeat ", ", yet every row was taken for a sample");
  note(steps.jumps, "jump ", ", yet the samples are taken to be evenly spaced");
  if (!best.unread.empty())
    notes.push_back(line_of(best.unread[0]) +
                    " has no time that can be read, so the spacing there was not checked, yet its value was "
                    "taken for a sample");

  const double unit = best.form.pattern ? 1 : unit_;
  if (steps.uneven() == 0 && best.unread.empty() && !best.is_tied && unit > 0) {
    const auto start = static_cast<double>(best.origin + best.moments[0].time);
    signal.times = {best.span() * unit / static_cast<double>(rows - 1), text_of(best.moments[0].row)};
    if (best.has_year) signal.times->first_year = best.form.pattern ? 1970 + start / year_seconds : start;
  }
  return steps.repeats.empty() && best.unread.empty();
}

}  // namespace wavebench
