// The sweep of raw MPI: tens of thousands of small cases, each checked against a model that makes no MPI
// call. docs/mpi-checks.md says what they cover. This header is all that other folders see of it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mpi/watchdog.h"
#include "system/child_process.h"

namespace wavebench::mpi::sweep {

/// All that a case depends on. Positions go on past the end of a pass, with the next seed.
struct CaseKey {
  std::uint64_t seed = 0;
  std::int64_t position = 0;
  int ranks = 0;
  int nodes = 0;
  std::string_view library{};  ///< As the ranks loaded it. It decides only which bugs are known.
};

std::int64_t cases_in_a_pass();
inline std::uint64_t seed_of(const CaseKey& key) {
  return key.seed + static_cast<std::uint64_t>(key.position / cases_in_a_pass());
}
std::string function_of(const CaseKey& key);
/// The names of the case's predefined type and of its operation, or "" if it has none.
std::pair<std::string, std::string> type_and_operation_of(const CaseKey& key);
/// Whether the name of any case contains that text.
bool has_case_named(const std::string& text);

enum class Symptom { wrong_data, error, crash, hang };

/// A watchdog's stage while a rank is in that case. The next one is the wait for the others after it.
inline std::int64_t stage_within(std::int64_t position) { return 2 * position; }
inline std::int64_t position_at(std::int64_t stage) { return stage / 2; }

struct SweepPlan {
  std::uint64_t seed = 0;
  std::int64_t first_position = 0;
  std::int64_t end_position = INT64_MAX;
  double soak_seconds = 0;             ///< Until then, one pass follows another. The first is always whole.
  double patience_seconds = 0;         ///< For one call.
  std::vector<std::string> filters{};  ///< A case's name must contain one, if there are any.
  /// Cases to leave out: with "MPI_Bcast/" its own, and with "MPI_Bcast" all that call it.
  std::vector<std::string> avoided{};
  /// The cases that could meet a fatal known bug are put off, and a job that names the bug runs only those.
  /// It stops at its first mismatch.
  std::string isolated_bug{};
  std::string scratch{};  ///< Rank 0 makes a folder in it for MPI-IO, which the listener must remove.
};

/// Collective. It starts and stops MPI, unless that is running. Rank 0 sends these messages, and any rank
/// those of its Watchdog:
///   sweep RANKS NODES FOLDER LIBRARY
///   case POSITION FUNCTION        before each case
///   left-out FUNCTION REASON      instead
///   put-off FUNCTION BUG POSITION instead
///   wrong RANK WHAT ACTUAL EXPECTED KNOWN_BUG WEIGHT
///   done
void run_sweep(const SweepPlan& plan, const MessageSink& send);

// The rest needs no running MPI.

struct KnownBugNote {
  std::string name{};
  std::string summary{};
  std::string reference{};
  bool is_fatal = false;
};

KnownBugNote known_bug_named(const std::string& name);

/// The known bug that ends that case in that way, if there is one.
std::string known_bug_behind(const CaseKey& key, const Ending& ending);

struct CaseStory {
  std::string name{};  ///< Such as "MPI_Reduce/0412".
  /// The call as that rank made it, or else as its partner did, and where its arguments came from.
  std::string call{};
  std::vector<std::string> circumstances{};
  std::set<std::string> functions_called{};
};

CaseStory story_of(const CaseKey& key, int rank);

/// A C program that runs the case, and says what is wrong. `heading` goes into its opening comment.
std::string reproducer_of(const CaseKey& key, const std::vector<std::string>& heading);

}  // namespace wavebench::mpi::sweep
