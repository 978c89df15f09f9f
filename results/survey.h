// What a survey of a job's links and ranks found. docs/mpi-links.md describes it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wavebench {

enum class SurveyMetric : std::uint8_t {
  latency,    ///< Seconds: half of a round trip.
  bandwidth,  ///< Bytes a second, in one direction.
  compute,    ///< FLOP a second, of one rank.
  memory      ///< Bytes a second, of one rank.
};

/// One way in which an outlier is slow.
struct Symptom {
  /// Seen from the outlier's `rank`. Only bandwidth has a direction.
  enum class Direction : std::uint8_t { both, out, in };

  SurveyMetric metric = SurveyMetric::latency;
  Direction direction = Direction::both;
  bool within_node = false;  ///< The kind of the links.
  double value = 0;
  double usual = 0;  ///< Of others of its kind.

  friend bool operator==(const Symptom&, const Symptom&) = default;
};

/// A link, a rank or a node that stayed slow when it was measured again.
struct Outlier {
  enum class Scope : std::uint8_t { link, rank, node };

  Scope scope = Scope::link;
  int rank = 0;  ///< The lower end of a link, or the first rank of a node.
  int peer = 0;  ///< The other end of a link. Otherwise it is `rank`.
  std::vector<Symptom> symptoms{};
  std::int64_t launches = 1;  ///< Those that found it.

  friend bool operator==(const Outlier&, const Outlier&) = default;
};

struct Survey {
  std::string name{};    ///< Of its case.
  bool by_node = false;  ///< Whether the ends of the links are the first ranks of the nodes, or all ranks.
  std::int64_t launches = 1;
  std::vector<std::string> hosts{};  ///< Of each node.
  std::vector<int> nodes{};          ///< Of each rank. Nodes are numbered in the order of their first ranks.
  std::vector<float> latency{};      ///< For each end, that to each lower end.
  std::vector<float> bandwidth{};    ///< For each end, that to every end, with 0 for itself.
  std::vector<float> compute{};      ///< For each rank.
  std::vector<float> memory{};       ///< For each rank.
  std::vector<Outlier> outliers{};   ///< The slowest first.
  std::int64_t unlisted = 0;         ///< Links and ranks that looked slow, but were too many to follow up.

  friend bool operator==(const Survey&, const Survey&) = default;
};

}  // namespace wavebench
