#include "compare/timeline.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <future>
#include <numeric>
#include <optional>
#include <span>

#include "compare/file_origin.h"
#include "compare/verdict_rule.h"
#include "core/median.h"
#include "core/text.h"
#include "results/groups.h"
#include "results/result_json.h"
#include "system/threads.h"

namespace wavebench {
namespace {

using EntryList = std::vector<const Entry*>;

// One file, without its samples.
struct Digest {
  struct Case {
    std::string name;
    Reading reading;
    bool gated = true;
  };
  ResultFile rest{};
  std::vector<Case> cases{};
};

// As in a comparison, the repetitions of one launch make one sample.
Reading reading_of(const EntryList& entries) {
  constexpr double deviations_per_mad = 1.4826;
  std::map<std::int64_t, std::vector<double>> launches;
  for (const Entry* entry : entries) launches[entry->launch].push_back(entry->real_seconds);
  std::vector<double> samples;
  samples.reserve(launches.size());
  for (auto& [launch, repetitions] : launches) samples.push_back(median(std::move(repetitions)));
  Reading reading{
      .seconds = median(samples), .fastest = std::ranges::min(samples), .slowest = std::ranges::max(samples)};
  if (reading.seconds <= 0) return reading;
  for (double& sample : samples) sample = std::abs(sample - reading.seconds);
  if (samples.size() > 2) reading.deviation = deviations_per_mad * median(samples) / reading.seconds;
  if (const auto& summary = entries.front()->summary; summary && entries.size() == 1)
    reading.deviation = summary->deviation_seconds / reading.seconds;
  reading.deviation = std::min(reading.deviation, 1.0);
  return reading;
}

Digest digest_of(const ResultFile& results, const CaseFilter& filter) {
  Digest digest{.rest = {.context = results.context, .failed = results.failed, .findings = results.findings}};
  std::erase_if(digest.rest.failed, [&](const UntimedCase& item) { return !filter.matches(item.name); });
  Groups<EntryList> cases;
  for (const Entry& entry : results.benchmarks) cases[entry.name].push_back(&entry);
  for (const auto& [name, entries] : cases) {
    if (!filter.matches(name)) continue;
    const bool gated = !CaseId::parse(name).is_limit() && !is_oversubscribed(*entries.front());
    digest.cases.push_back({name, reading_of(entries), gated});
  }
  return digest;
}

void add_digest(Timeline& timeline, const std::string& name, Digest digest) {
  for (Digest::Case& item : digest.cases) {
    CaseTimeline& series = timeline.cases[item.name];
    item.reading.file = timeline.files.size();
    series.gated = item.gated;
    if (item.reading.seconds > 0) series.readings.push_back(item.reading);
    if (item.reading.seconds == 0) series.zeros.push_back(item.reading.file);
  }
  const std::string commit = commit_of(digest.rest.context);
  timeline.files.push_back({name, commit.empty() ? name : commit, std::move(digest.rest)});
}

std::vector<Digest> read_digests(std::span<const std::string> paths, const CaseFilter& filter) {
  std::vector<Digest> digests(paths.size());
  std::vector<std::exception_ptr> faults(paths.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < paths.size(); i = next++) {
      try {
        digests[i] = digest_of(read_result_file(paths[i]), filter);
      } catch (...) {
        faults[i] = std::current_exception();
        next = paths.size();
      }
    }
  };
  std::vector<std::future<void>> workers(std::min(static_cast<std::size_t>(usable_cpus()), paths.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async | std::launch::deferred, work);
  for (auto& worker : workers) worker.get();
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  return digests;
}

void sort_by_date(Timeline& timeline, const std::vector<double>& dates) {
  std::vector<std::size_t> order(dates.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t file) { return dates[file]; });
  std::vector<std::size_t> places(order.size());
  std::vector<TimelineFile> files;
  for (const std::size_t file : order) {
    places[file] = files.size();
    files.push_back(std::move(timeline.files[file]));
  }
  timeline.files = std::move(files);
  for (auto& [name, series] : timeline.cases) {
    for (Reading& reading : series.readings) reading.file = places[reading.file];
    std::ranges::sort(series.readings, {}, &Reading::file);
    for (std::size_t& file : series.zeros) file = places[file];
  }
}

// As a shell puts 10.json before 2.json.
bool is_sorted_as_text(const std::string& first, const std::string& second) {
  const auto without_digits = [](std::string name) {
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  return first < second && first.size() > second.size() && without_digits(first) == without_digits(second);
}

std::string disorder_of(const Timeline& timeline) {
  const std::vector<TimelineFile>& files = timeline.files;
  std::vector<std::optional<double>> dates(files.size());
  std::ranges::transform(files, dates.begin(),
                         [](const TimelineFile& file) { return date_of(file.rest.context); });
  // The latest date so far is carried along, so that the pair to be named is the last one.
  std::string text;
  for (std::size_t i = 1, latest = 0; i < files.size(); ++i) {
    if (dates[i] >= dates[latest]) {
      latest = i;
    } else if (dates[i]) {
      text =
          quote(files[latest].name) + " is dated after " + quote(files[i].name) + " (--by-date sorts them)";
    }
  }
  for (std::size_t i = files.size() - 1; i > 0 && text.empty(); --i) {
    if (dates[i - 1] && dates[i] > dates[i - 1]) continue;
    const std::string pair = quote(files[i - 1].name) + " comes before " + quote(files[i].name);
    if (timeline.by_date) {
      text = pair + " only as given, since their dates are the same";
    } else if (is_sorted_as_text(files[i - 1].name, files[i].name)) {
      text = pair + " (pad the numbers with zeros)";
    }
  }
  return text;
}

}  // namespace

void Timeline::add(const std::string& name, const ResultFile& results, const CaseFilter& filter) {
  add_digest(*this, name, digest_of(results, filter));
}

std::string order_doubt(const Timeline& timeline) {
  const std::string cause = disorder_of(timeline);
  if (cause.empty()) return "";
  return quote(timeline.files.back().name) + " is taken as the newest file, but " + cause + ".";
}

Timeline read_timeline(const std::vector<std::string>& paths, const CaseFilter& filter, bool by_date) {
  // A digest repeats the names of the cases, so only this many are held at once.
  constexpr std::size_t batch = 256;
  const std::vector<std::string> names = short_file_names(paths);
  Timeline timeline{.by_date = by_date};
  std::vector<double> dates;
  for (std::size_t first = 0; first < paths.size(); first += batch) {
    for (Digest& digest :
         read_digests(std::span(paths).subspan(first, std::min(batch, paths.size() - first)), filter)) {
      const std::size_t file = timeline.files.size();
      if (by_date) dates.push_back(required_date(digest.rest.context, paths[file]));
      add_digest(timeline, names[file], std::move(digest));
    }
  }
  if (by_date) sort_by_date(timeline, dates);
  return timeline;
}

}  // namespace wavebench
