// Stands in for the sweep in a build without MPI, where no job can start.
#include "core/error.h"
#include "mpi/sweep/sweep.h"

namespace wavebench::mpi::sweep {

std::int64_t cases_in_a_pass() { return 1; }

std::string function_of(const CaseKey&) { return {}; }

std::pair<std::string, std::string> type_and_operation_of(const CaseKey&) { return {}; }

bool has_case_named(const std::string&) { return true; }

void run_sweep(const SweepPlan&, const MessageSink&) { throw Unavailable("this build has no MPI"); }

KnownBugNote known_bug_named(const std::string&) { return {}; }

std::string known_bug_behind(const CaseKey&, const Ending&) { return {}; }

CaseStory story_of(const CaseKey&, int) { return {}; }

std::string reproducer_of(const CaseKey&, const std::vector<std::string>&) { return {}; }

}  // namespace wavebench::mpi::sweep
