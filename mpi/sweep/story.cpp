// Describes a case and its fault, by going through its scripts without MPI.
#include <algorithm>

#include "mpi/sweep/known_bugs.h"
#include "mpi/sweep/script.h"

namespace wavebench::mpi::sweep {
namespace {

// Enough ranks to have every role in a case.
constexpr int ranks_read = 8;
constexpr std::size_t longest_call = 400;

std::string shortened(const std::string& call) {
  return call.size() <= longest_call
             ? call
             : call.substr(0, longest_call / 2) + " ... " + call.substr(call.size() - longest_call / 2);
}

/// Adds the earlier calls that made the handles which line `index` is given, and those behind them.
void add_origins(std::span<const Line> lines, std::size_t index, std::vector<std::string>& circumstances) {
  std::string uses = lines[index].call;
  for (std::size_t earlier = index; earlier-- > 0;) {
    const std::string& call = lines[earlier].call;
    const std::size_t start = call.rfind(", &");
    if (start == std::string::npos) continue;
    const std::string name = call.substr(start + 3, call.size() - start - 4);
    const auto has = [&](const char* before, const char* after) {
      return uses.find(before + name + after) != std::string::npos;
    };
    if (!has(" ", ",") && !has(" ", ")") && !has("(", ",") && !has("{", ",") && !has("{", "}") &&
        !has(" ", "}"))
      continue;
    const std::string origin = name + " is from " + shortened(call);
    if (std::ranges::count(circumstances, origin) == 0) circumstances.push_back(origin);
    uses += call;
  }
}

}  // namespace

CaseStory story_of(const CaseKey& key, int rank) {
  const Shape shape = shape_of(key);
  CaseStory story{.name = name_of(key)};
  std::vector<std::string_view> untold_buffers{"(send,", "(recv,"};
  for (int step = 0; step < key.ranks && (step < ranks_read || story.call.empty()); ++step) {
    Script script(shape, (rank + step) % key.ranks, Script::Purpose::outline);
    script.perform();
    const std::vector<Line>& lines = script.lines();
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (lines[index].function == nullptr) continue;
      story.functions_called.insert(lines[index].function);
      const bool is_subject = lines[index].function == shape.subject->name;
      // The other end of a message, or the receive that a wait completes.
      const auto is_given = [&](std::string_view buffer) {
        return lines[index].call.find(buffer) != buffer.npos;
      };
      if (std::erase_if(untold_buffers, is_given) > 0 && !is_subject) {
        story.circumstances.push_back("rank " + std::to_string(script.rank()) + " also calls " +
                                      shortened(lines[index].call));
        add_origins(lines, index, story.circumstances);
      }
      if (!story.call.empty() || !is_subject) continue;
      story.call =
          shortened(lines[index].call) + (step == 0 ? "" : " on rank " + std::to_string(script.rank()));
      add_origins(lines, index, story.circumstances);
      story.circumstances.insert(story.circumstances.end(), script.notes().begin(), script.notes().end());
    }
  }
  return story;
}

std::pair<std::string, std::string> type_and_operation_of(const CaseKey& key) {
  const Shape shape = shape_of(key);
  if (shape.op == Op::none) return {shape.element->name, ""};
  return {shape.element->name, is_users(shape.op) ? "the user's" : predefined(shape.op).name};
}

KnownBugNote known_bug_named(const std::string& name) {
  const auto bug = std::ranges::find(known_bugs(), name, &KnownBug::name);
  return bug == known_bugs().end() ? KnownBugNote{}
                                   : KnownBugNote{name, bug->summary, bug->reference, bug->is_fatal};
}

std::string known_bug_behind(const CaseKey& key, const Ending& ending) {
  const Shape shape = shape_of(key);
  const Symptom symptom = ending.kind == Ending::Kind::crash  ? Symptom::crash
                          : ending.kind == Ending::Kind::hang ? Symptom::hang
                                                              : Symptom::error;
  for (const KnownBug& bug : known_bugs()) {
    if (bug.is_fatal && bug.applies_to(shape) && bug.explains({symptom, ending.place, ending.sentence}))
      return std::string(bug.name);
  }
  return "";
}

}  // namespace wavebench::mpi::sweep
