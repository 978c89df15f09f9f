#include "cli/platform_summary.h"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "core/text.h"
#include "system/shell_command.h"

namespace wavebench {
namespace {

/// One fault can fail many functions. The rest are only named, and the file that --out names has them all.
void print_notes(std::ostream& out, const std::string& title, const std::vector<CaseNote>& notes) {
  constexpr std::size_t shown = 40;
  if (!notes.empty()) out << title << '\n';
  std::vector<std::string> others;
  for (std::size_t i = 0; i < notes.size(); ++i) {
    if (i < shown) out << "  " << escape_controls(notes[i].name + ": " + notes[i].reason) << '\n';
    if (i >= shown) others.push_back(notes[i].name);
  }
  if (!others.empty()) out << "  and " << join(others, ", ") << '\n';
}

void print_extent(std::ostream& out, const SweepResult& sweep) {
  std::int64_t cases = 0;
  for (const auto& entry : sweep.cases) cases += entry.second;
  out << "The sweep tried " << sweep.cases.size()
      << (sweep.cases.size() == 1 ? " MPI function in " : " MPI functions in ") << cases
      << (cases == 1 ? " case" : " cases") << " and " << std::ceil(sweep.seconds) << " s, with seed";
  if (sweep.last_seed != sweep.first_seed) out << "s " << sweep.first_seed << " to";
  out << ' ' << sweep.last_seed << '\n';
}

void print_advice(std::ostream& out, const SweepResult& sweep, const std::vector<std::string>& arguments) {
  if (!sweep.calls_in_common.empty())
    out << "  The sweep's failed cases all call " << join(sweep.calls_in_common, ", ") << '\n';
  const auto first = std::ranges::find(sweep.faults, "", &MpiFault::known_bug);
  if (first == sweep.faults.end()) return;
  std::vector<std::string> words =
      without_options(arguments, {"--mpi", "--mpi-case", "--seed", "--soak", "--out", "--reproducers"});
  words.insert(words.begin(), {"validate", "--mpi", "only", "--mpi-case", first->case_name, "--seed",
                               std::to_string(first->seed)});
  out << "  To repeat the sweep's first: " << own_command(words) << '\n';
  if (first->reproducer.empty()) out << "  For a C program that shows each fault, add --reproducers DIR\n";
}

}  // namespace

void print_platform(std::ostream& out, const PlatformResult& result,
                    const std::vector<std::string>& arguments) {
  out << "MPI";
  if (result.ranks > 0)
    out << " (" << result.library << ", ranks: " << result.ranks << ", nodes: " << result.nodes << ')';
  out << ": " << result.passed << " passed, " << result.failed.size() << " failed, " << result.skipped.size()
      << " skipped\n";
  if (result.sweep) print_extent(out, *result.sweep);
  // A job of one rank skips many checks for one reason.
  std::vector<CaseNote> skipped = result.skipped;
  skipped.erase(std::ranges::unique(skipped, {}, &CaseNote::reason).begin(), skipped.end());
  print_notes(out, skipped.size() < result.skipped.size() ? "Skipped, such as:" : "Skipped:", skipped);
  print_notes(out, "FAILED:", result.failed);
  if (result.sweep) print_advice(out, *result.sweep, arguments);
  print_notes(out,
              result.is_strict ? "Platform findings, which FAIL under --strict:"
                               : "Platform findings, which fail the run only under --strict:",
              result.findings);
  if (!result.sweep || result.sweep->faults.empty() || result.sweep->faults[0].reproducer.empty()) return;
  out << "Reproducers:\n";
  for (const MpiFault& fault : result.sweep->faults) {
    out << "  " << escape_controls(fault.reproducer)
        << (fault.known_bug.empty() ? "" : " (" + fault.known_bug + ')') << '\n';
  }
}

}  // namespace wavebench
