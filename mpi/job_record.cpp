#include "mpi/job_record.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "core/text.h"
#include "core/wording.h"

namespace wavebench::mpi {
namespace {

using Texts = std::vector<std::string>;

// Lists of what differs between hosts or ranks stop at about this size, so that a record stays small.
constexpr std::size_t most_list_bytes = 8192;
constexpr std::size_t most_values = 4;

std::string abridged_list(Texts items, std::string_view separator, const std::string& noun) {
  std::size_t kept = 0;
  for (std::size_t bytes = 0; kept < items.size() && bytes < most_list_bytes; ++kept)
    bytes += items[kept].size() + separator.size();
  if (const std::size_t rest = items.size() - kept; rest > 0) {
    items.resize(kept);
    items.push_back("and " + count_text(rest, "more " + noun));
  }
  return join(items, separator);
}

/// "0-3,8" for 0, 1, 2, 3 and 8, with each number padded to `width` digits.
std::string number_ranges(const std::vector<int>& numbers, std::size_t width = 0) {
  const auto padded = [width](int number) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  };
  Texts ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(padded(numbers[first]) + (last > first ? "-" + padded(numbers[last]) : ""));
  }
  return join(ranges, ",");
}

/// A host's name, cut round the last number before its domain.
struct NumberedHost {
  explicit NumberedHost(const std::string& name) : before(name) {
    constexpr const char* digits = "0123456789";
    constexpr std::size_t most_digits = 9;
    const std::size_t last = name.find_last_of(digits, name.find('.'));
    if (last == name.npos) return;
    const std::size_t first = name.find_last_not_of(digits, last) + 1;
    if (last - first >= most_digits) return;
    before = name.substr(0, first);
    after = name.substr(last + 1);
    width = last + 1 - first;
    number = std::stoi(name.substr(first, width));
  }

  bool is_like(const NumberedHost& other) const {
    return width > 0 && width == other.width && before == other.before && after == other.after;
  }

  std::string before;
  std::string after{};
  std::size_t width = 0;
  int number = 0;
};

/// As Slurm writes them.
std::string host_list(const Texts& hosts) {
  Texts groups;
  for (std::size_t first = 0, end = 0; first < hosts.size(); first = end) {
    const NumberedHost host(hosts[first]);
    std::vector<int> numbers{host.number};
    for (end = first + 1; end < hosts.size() && host.is_like(NumberedHost(hosts[end])); ++end)
      numbers.push_back(NumberedHost(hosts[end]).number);
    groups.push_back(numbers.size() == 1
                         ? hosts[first]
                         : host.before + "[" + number_ranges(numbers, host.width) + "]" + host.after);
  }
  return join(groups, ",");
}

std::string mapping_text(const std::vector<std::size_t>& host_of_rank, std::size_t hosts) {
  if (std::ranges::is_sorted(host_of_rank)) return "block";
  bool is_cyclic = true;
  for (std::size_t rank = 0; rank < host_of_rank.size(); ++rank)
    is_cyclic = is_cyclic && host_of_rank[rank] == rank % hosts;
  if (is_cyclic) return "cyclic";
  return abridged_list(texts_of(host_of_rank, [](std::size_t host) { return std::to_string(host); }), " ",
                       "rank");
}

/// The commonest layout names no host, so that it reads the same in another allocation.
std::string binding_text(const Texts& hosts, const std::vector<Texts>& processors) {
  std::map<std::string, Texts> hosts_of_layout;
  for (std::size_t host = 0; host < hosts.size(); ++host)
    hosts_of_layout[join(processors[host], " | ")].push_back(hosts[host]);
  std::vector<std::pair<std::string, Texts>> layouts(hosts_of_layout.begin(), hosts_of_layout.end());
  std::ranges::stable_sort(layouts, std::greater(), [](const auto& layout) { return layout.second.size(); });
  Texts parts =
      texts_of(layouts, [](const auto& item) { return host_list(item.second) + ": " + item.first; });
  parts[0] = (layouts.size() == 1 ? "every host: " : "unless named: ") + layouts[0].first;
  return abridged_list(parts, "; ", "layout");
}

struct ValueHolders {
  std::optional<std::string> value{};
  std::size_t first_rank = 0;
  std::size_t ranks = 0;
};

/// Its value, or "a on 3 ranks from rank 0; unset on rank 3". `sets` has the holders of each of `tunings`.
std::string variable_text(const std::string& name, const std::vector<Variables>& tunings,
                          const std::vector<ValueHolders>& sets) {
  std::map<std::optional<std::string>, ValueHolders> by_value;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (sets[set].ranks == 0) continue;
    const auto found = tunings[set].find(name);
    const auto value = found == tunings[set].end() ? std::nullopt : std::optional(found->second);
    ValueHolders& holders =
        by_value.try_emplace(value, ValueHolders{value, sets[set].first_rank}).first->second;
    holders.first_rank = std::min(holders.first_rank, sets[set].first_rank);
    holders.ranks += sets[set].ranks;
  }
  if (by_value.size() == 1) return by_value.begin()->first.value_or("unset");
  if (by_value.size() > most_values) return "differs between ranks";
  std::map<std::size_t, std::string> by_rank;
  for (const auto& [value, holders] : by_value) {
    by_rank[holders.first_rank] = value.value_or("unset") + " on " +
                                  (holders.ranks > 1 ? count_text(holders.ranks, "rank") + " from " : "") +
                                  "rank " + std::to_string(holders.first_rank);
  }
  return join(texts_of(by_rank, [](const auto& item) { return item.second; }), "; ");
}

}  // namespace

Variables JobRecord::fields() const {
  Variables all{{"mpi_hosts", hosts}, {"mpi_mapping", mapping}, {"mpi_binding", binding}};
  for (const auto& [name, value] : tuning) all["mpi_tuning/" + name] = value;
  return all;
}

JobRecord summarise_job(const std::vector<RankSeat>& seats, const std::vector<Variables>& tunings) {
  Texts hosts;
  std::map<std::string, std::size_t> places;
  std::vector<std::size_t> host_of_rank;
  std::vector<Texts> processors;
  std::vector<ValueHolders> sets(tunings.size());
  for (const RankSeat& seat : seats) {
    const auto [place, is_new] = places.try_emplace(seat.host, hosts.size());
    if (is_new) hosts.push_back(seat.host);
    processors.resize(hosts.size());
    processors[place->second].push_back(seat.processors.empty() ? "unknown" : number_ranges(seat.processors));
    if (ValueHolders& set = sets.at(seat.tuning); set.ranks++ == 0) set.first_rank = host_of_rank.size();
    host_of_rank.push_back(place->second);
  }
  JobRecord record{host_list(hosts), mapping_text(host_of_rank, hosts.size()),
                   binding_text(hosts, processors)};
  for (const Variables& tuning : tunings) record.tuning.insert(tuning.begin(), tuning.end());
  for (auto& [name, value] : record.tuning) value = variable_text(name, tunings, sets);
  return record;
}

}  // namespace wavebench::mpi
