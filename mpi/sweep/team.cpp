#include "mpi/sweep/team.h"

#include <algorithm>

namespace wavebench::mpi::sweep {
namespace {

// Ranks of a small group are far apart, so on a cluster they are on different nodes.
constexpr int small_group = 3;

int colour_of(const Shape& shape, int rank) {
  const int ranks = shape.key.ranks;
  if (shape.team == TeamKind::small_groups) return rank % ((ranks + small_group - 1) / small_group);
  if (shape.team == TeamKind::inter) return rank < (ranks + 1) / 3 ? 0 : 1;
  return shape.team == TeamKind::self ? rank : 0;
}

}  // namespace

Variable<MPI_Comm> new_communicator(Script& s, const std::string& name) {
  Variable<MPI_Comm> made = s.variable<MPI_Comm>("MPI_Comm", name);
  s.at_end([&s, made] { s.call(WAVEBENCH_FN(MPI_Comm_free), made.out()); });
  return made;
}

Team make_team(Script& s) {
  const TeamKind kind = s.shape().team;
  const int colour = colour_of(s.shape(), s.rank());
  Team team{.comm = WAVEBENCH_CONSTANT(MPI_Comm, MPI_COMM_WORLD)};
  for (int rank = 0; rank < s.ranks(); ++rank)
    (colour_of(s.shape(), rank) == colour ? team.members : team.peers).push_back(rank);
  if (kind == TeamKind::reversed) std::ranges::reverse(team.members);
  if (kind != TeamKind::inter) team.peers = team.members;
  team.me = static_cast<int>(std::ranges::find(team.members, s.rank()) - team.members.begin());
  if (kind == TeamKind::self) team.comm = WAVEBENCH_CONSTANT(MPI_Comm, MPI_COMM_SELF);
  if (kind == TeamKind::world || kind == TeamKind::self) return team;

  const Arg<MPI_Comm> world = team.comm;
  const Variable<MPI_Comm> own = new_communicator(s, "comm");
  if (kind == TeamKind::duplicate) {
    s.call(WAVEBENCH_FN(MPI_Comm_dup), world, own.out());
  } else {
    s.call(WAVEBENCH_FN(MPI_Comm_split), world, colour, team.me, own.out());
  }
  team.comm = own.get();
  if (kind == TeamKind::inter) {
    const Variable<MPI_Comm> link = new_communicator(s, "intercomm");
    s.call(WAVEBENCH_FN(MPI_Intercomm_create), team.comm, 0, world, team.peer(0), 0, link.out());
    team.comm = link.get();
  }
  return team;
}

std::set<int> team_sizes(const Shape& shape) {
  std::map<int, int> by_colour;
  for (int rank = 0; rank < shape.key.ranks; ++rank) ++by_colour[colour_of(shape, rank)];
  std::set<int> sizes;
  for (const auto& entry : by_colour) sizes.insert(entry.second);
  return sizes;
}

Root choose_root(const Script& s, const Team& team) {
  const Shape& shape = s.shape();
  const bool is_inter = shape.team == TeamKind::inter;
  const bool is_on_my_side = !is_inter || shape.pick("root's side", 2) == colour_of(shape, s.rank());
  const std::vector<int>& side = is_on_my_side ? team.members : team.peers;
  const int size = static_cast<int>(side.size());
  const int index = shape.has_first_root || size == 1 ? 0 : 1 + shape.pick("root", size - 1);
  Root root{.argument = {index, std::to_string(index)},
            .world_rank = side[static_cast<std::size_t>(index)],
            .is_me = is_on_my_side && index == team.me,
            .is_my_peer = !is_inter || !is_on_my_side};
  if (!root.is_my_peer) root.argument = root.is_me ? WAVEBENCH_INT(MPI_ROOT) : WAVEBENCH_INT(MPI_PROC_NULL);
  return root;
}

std::int64_t part_length(const Script& s, Form form, int source, int part) {
  const Shape& shape = s.shape();
  if (form == Form::equal) return shape.count;
  const std::int64_t index = std::int64_t{source} << 32 | part;
  if (shape.has_empty_parts() && shape.pick("empty", 2, index) == 0) return 0;
  const std::int64_t shorter = shape.count - std::int64_t{shape.unit()} * shape.pick("length", 3, index);
  return shorter > 0 ? shorter : shape.count;
}

PartedBuffer make_parts(Script& s, const std::string& name, Form form, const Layout& layout, int parts,
                        const std::function<std::int64_t(int part)>& length) {
  const Shape& shape = s.shape();
  PartedBuffer made{.parts = std::vector<Region>(static_cast<std::size_t>(parts)),
                    .count = static_cast<int>(shape.count / layout.elements()),
                    .type = s.type(layout)};
  const bool is_reversed = form != Form::equal && shape.pick(name + " order", 2) == 0;
  const int gap = form == Form::w   ? guard_slots
                  : form == Form::v ? shape.pick(name + " gap", 2) * layout.extent
                                    : 0;
  std::int64_t slots = 0;
  for (int i = 0; i < parts; ++i) {
    const int part = is_reversed ? parts - 1 - i : i;
    const bool is_plain = form == Form::w && (part + s.rank()) % 2 == 0;
    Region& region = made.parts[static_cast<std::size_t>(part)];
    region = {.layout = is_plain ? &plain_layout() : &layout, .first = slots, .elements = length(part)};
    slots += region.slots() + gap;
  }
  Buffer& buffer = s.buffer(name, slots);
  made.address = buffer.address();

  std::vector<int> counts;
  std::vector<int> displacements;
  std::vector<TypeArg> types;
  for (Region& region : made.parts) {
    region.buffer = &buffer;
    counts.push_back(region.count());
    displacements.push_back(static_cast<int>(form == Form::w ? region.first * shape.element->size
                                                             : region.first / layout.extent));
    types.push_back(s.type(*region.layout));
  }
  made.counts = s.ints(counts);
  made.displacements = s.ints(displacements);
  made.offsets = s.addresses({displacements.begin(), displacements.end()});
  made.types = s.types(types);
  return made;
}

}  // namespace wavebench::mpi::sweep
