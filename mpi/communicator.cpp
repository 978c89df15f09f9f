#include "mpi/communicator.h"

#include <algorithm>
#include <numeric>
#include <string_view>

#include "core/text.h"
#include "system/machine_trouble.h"

namespace wavebench::mpi {
namespace {

// Every MPI library has tags up to 32767. Those above this are the transport's own.
constexpr int max_tag = 32000;
constexpr std::size_t ranks_named = 8;

enum class ErrorKind { input, unavailable, other };

struct Failure {
  ErrorKind kind = ErrorKind::other;
  std::string message{};
  bool happened = false;
};

Failure attempt(const std::function<void()>& step) {
  try {
    step();
    return {};
  } catch (const InputError& error) {
    return {ErrorKind::input, error.what(), true};
  } catch (const Unavailable& error) {
    return {ErrorKind::unavailable, error.what(), true};
  } catch (const std::bad_alloc&) {
    return {ErrorKind::unavailable, "out of memory", true};
  } catch (const std::exception& error) {
    return {machine_trouble(error) ? ErrorKind::unavailable : ErrorKind::other, message_of(error), true};
  }
}

template <class Kind>
class Agreed final : public Kind, public OnEveryRank {
 public:
  Agreed(const std::string& message, int count) : Kind(message), OnEveryRank(count) {}
};

std::int64_t total_of(detail::Sizes sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0});
}

/// The part that more than half are equal to, by Boyer and Moore's vote, or else the first.
std::string_view commonest(const std::vector<std::string_view>& parts) {
  std::string_view leader;
  int lead = 0;
  for (const std::string_view part : parts) {
    if (lead == 0) leader = part;
    lead += lead == 0 || part == leader ? 1 : -1;
  }
  const bool has_majority =
      lead == std::ssize(parts) || 2 * std::ranges::count(parts, leader) > std::ssize(parts);
  return has_majority ? leader : parts.front();
}

}  // namespace

Communicator::Communicator(std::shared_ptr<detail::Transport> transport)
    : transport_(std::move(transport)),
      self_(transport_->membership()),
      node_(std::make_shared<std::unique_ptr<Communicator>>()) {}

const Communicator& Communicator::node() const {
  if (!*node_) *node_ = std::make_unique<Communicator>(transport_->split_by_node());
  return **node_;
}

void Communicator::agree(const std::function<void()>& step) const {
  if (is_link()) reject("a worker group shares its errors through verify()");
  Failure failure = attempt(step);
  transport_->rest_at_barrier();
  const int first = allreduce(failure.happened ? rank() : size(), Reduce::min);
  if (first == size()) return;

  const bool names_rank = first != 0 && failure.message.find("on rank ") == std::string::npos;
  if (names_rank) failure.message += " (on rank " + std::to_string(first) + ")";
  broadcast(failure.message, first);
  switch (broadcast(failure.kind, first)) {
    case ErrorKind::input:
      throw Agreed<InputError>(failure.message, size());
    case ErrorKind::unavailable:
      throw Agreed<Unavailable>(failure.message, size());
    case ErrorKind::other:
      throw Agreed<Error>(failure.message, size());
  }
}

void Communicator::on_root(const std::function<void()>& step) const {
  agree([&] {
    if (is_root()) step();
  });
}

void Communicator::check_address(int other, int tag) const {
  check_rank(other);
  if (tag < 0 || tag > max_tag) reject("a tag must be from 0 to " + std::to_string(max_tag));
}

std::size_t Communicator::checked_part(detail::ConstBytes mine, detail::ConstBytes all,
                                       bool holds_all) const {
  if (!holds_all) return mine.size();
  const auto parts = static_cast<std::size_t>(peers());
  const std::size_t part = is_link() ? all.size() / parts : mine.size();
  if (all.size() != part * parts) {
    reject(std::to_string(all.size()) + " bytes are not " + std::to_string(parts) + " parts of " +
           std::to_string(part));
  }
  return part;
}

void Communicator::gather_parts(detail::ConstBytes mine, std::int64_t item, std::vector<std::int64_t>& counts,
                                const MakeRoom& make_room, int root) const {
  check_rank(root);
  const std::int64_t size = std::ssize(mine);
  counts.resize(is_root(root) ? static_cast<std::size_t>(peers()) : 0);
  transport_->gather(bytes(std::span(&size, 1)).data(), writable(counts).data(), sizeof(size), root);
  transport_->gatherv(mine, make_room(static_cast<std::size_t>(total_of(counts))), counts, root);
  for (std::int64_t& count : counts) count /= item;
}

std::size_t Communicator::scatter_counts(detail::Sizes counts, std::int64_t total, int root) const {
  check_rank(root);
  if (is_root(root) &&
      (std::ssize(counts) != peers() || std::ranges::min(counts) < 0 || total_of(counts) != total)) {
    reject("scatterv needs " + std::to_string(peers()) + " counts that add up to the number of values");
  }
  std::int64_t count = 0;
  transport_->scatter(bytes(counts).data(), reinterpret_cast<std::byte*>(&count), sizeof(count), root);
  return static_cast<std::size_t>(count);
}

void Communicator::require_equal(detail::ConstBytes all, std::size_t item, detail::Sizes counts) const {
  std::vector<std::string_view> parts;
  for (const std::int64_t count : counts) {
    parts.emplace_back(reinterpret_cast<const char*>(all.data()), static_cast<std::size_t>(count) * item);
    all = all.subspan(parts.back().size());
  }
  const std::string_view usual = commonest(parts);
  const std::string noun = is_link() ? "worker " : "rank ";
  std::vector<std::string> odd;
  for (std::size_t index = 0; index < parts.size() && odd.size() < ranks_named; ++index) {
    const std::string_view part = parts[index];
    if (part.size() == usual.size() && (part.data() == usual.data() || part == usual)) continue;
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(part, usual).in1 - part.begin());
    odd.push_back(noun + std::to_string(index) + " differs from element " + std::to_string(same / item));
  }
  if (odd.empty()) return;
  const auto example = std::ranges::find(parts, usual) - parts.begin();
  throw Error("not all sent what " + noun + std::to_string(example) + " did: " + join(odd, ", "));
}

void Communicator::reject(const std::string& fault) const {
  throw Error(fault + " (on rank " + std::to_string(rank()) + ")");
}

void Communicator::reject_rank(int other) const {
  reject("there is no rank " + std::to_string(other) + " among " + std::to_string(peers()));
}

}  // namespace wavebench::mpi
