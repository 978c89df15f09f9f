// The cases of the neighbourhood collectives, on grids, graphs and distributed graphs.
#include <algorithm>

#include "mpi/sweep/known_bugs.h"
#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr int nobody = -1;

/// Where a block of the receive buffer comes from: a rank of the team, and a block of its send buffer.
struct Inlet {
  int source = nobody;
  int block = 0;
};

struct Neighbourhood {
  Arg<MPI_Comm> comm{};
  std::vector<Inlet> inlets{};
  std::vector<int> outlets{};  ///< The rank that each block of the send buffer goes to.
};

/// What goes out in one direction comes in from the opposite one, even when both lead to the same rank
/// (MPI 4.0, section 8.6.1).
Neighbourhood make_grid(Script& s, const Team& team) {
  const Shape& shape = s.shape();
  std::vector<int> sizes;
  const int dimensions = team.size() == 1 ? shape.pick("dimensions", 4) : 1 + shape.pick("dimensions", 3);
  for (int left = team.size(), dimension = 1; dimension <= dimensions; ++dimension) {
    int size = dimension == dimensions ? left : 1 + shape.pick("grid size", left, dimension);
    while (left % size != 0) --size;
    sizes.push_back(size);
    left /= size;
  }
  Neighbourhood made;
  std::vector<int> periodic;
  for (int stride = team.size(); const int size : sizes) {
    periodic.push_back(shape.pick("periodic", 2, std::ssize(periodic)));
    stride /= size;
    const int place = team.me / stride % size;
    for (const int next : {place - 1, place + 1}) {
      const bool exists = periodic.back() != 0 || (next >= 0 && next < size);

      made.outlets.push_back(exists ? team.me + ((next + size) % size - place) * stride : nobody);
      made.inlets.push_back({made.outlets.back(), static_cast<int>(made.inlets.size()) ^ 1});
    }
  }
  const Variable<MPI_Comm> grid = new_communicator(s, "grid");
  s.call(WAVEBENCH_FN(MPI_Cart_create), team.comm, dimensions, s.ints(sizes), s.ints(periodic), 0,
         grid.out());
  made.comm = grid.get();
  return made;
}

/// Each rank's destinations. There are rings, stars, loops, repeated edges and ranks with no edge.
std::vector<std::vector<int>> draw_edges(const Shape& shape, int size) {
  const bool is_symmetric = shape.topology == Topology::graph;
  // MPI_Dist_graph_create chooses the order of neighbours itself, so it gets at most one on each side.
  const int most_kinds = shape.topology == Topology::distributed ? 1 : 3;
  std::vector<std::vector<int>> destinations(static_cast<std::size_t>(size));
  const auto link = [&](int from, int to) { destinations[static_cast<std::size_t>(from)].push_back(to); };
  for (int kind = shape.pick("edge kinds", most_kinds + 1); kind > 0; --kind) {
    const bool is_star = most_kinds > 1 && size <= 16 && shape.pick("star", 4, kind) == 0;
    for (int from = 0; from < size; ++from) {
      const int to = is_star ? 0 : (from + shape.pick("edge step", 4, kind)) % size;
      if (from == size - 1 && shape.pick("open ring", 3, kind) == 0) continue;
      link(from, to);
      if (is_symmetric && to != from) link(to, from);
    }
  }
  return destinations;
}

/// Repeated edges match in their order.
Neighbourhood make_graph(Script& s, const Team& team) {
  const bool is_global = s.shape().topology == Topology::graph;
  const bool is_adjacent = s.shape().topology == Topology::adjacent;
  const auto edges = draw_edges(s.shape(), team.size());
  const std::vector<int>& mine = edges[static_cast<std::size_t>(team.me)];
  std::vector<int> sources;
  std::vector<int> ends;
  std::vector<int> all_edges;
  for (int from = 0; const std::vector<int>& own : edges) {
    sources.insert(sources.begin(), static_cast<std::size_t>(std::ranges::count(own, team.me)), from++);
    all_edges.insert(all_edges.end(), own.begin(), own.end());
    ends.push_back(static_cast<int>(all_edges.size()));
  }
  if (is_global) sources = mine;

  Neighbourhood made{.outlets = mine};
  const int outlets = static_cast<int>(mine.size());
  std::map<int, std::size_t> matched;
  for (const int source : sources) {
    std::vector<int> blocks;
    for (int block = 0; const int destination : edges[static_cast<std::size_t>(source)]) {
      if (destination == team.me) blocks.push_back(block);
      ++block;
    }
    made.inlets.push_back({source, blocks[matched[source]++]});
  }
  const Variable<MPI_Comm> graph = new_communicator(s, "graph");
  const auto ones = [&](std::size_t count) { return s.ints(std::vector<int>(count, 1)); };
  if (is_global) {
    s.call(WAVEBENCH_FN(MPI_Graph_create), team.comm, team.size(), s.ints(ends), s.ints(all_edges), 0,
           graph.out());
  } else if (is_adjacent) {
    s.call(WAVEBENCH_FN(MPI_Dist_graph_create_adjacent), team.comm, static_cast<int>(sources.size()),
           s.ints(sources), ones(sources.size()), outlets, s.ints(mine), ones(mine.size()), no_info(), 0,
           graph.out());
  } else {
    s.call(WAVEBENCH_FN(MPI_Dist_graph_create), team.comm, 1, s.ints({team.me}), s.ints({outlets}),
           s.ints(mine), ones(mine.size()), no_info(), 0, graph.out());
  }
  made.comm = graph.get();
  return made;
}

/// The block that comes to that inlet. Faulty libraries pair the edges between two ranks by their order
/// alone, which is wrong on a grid, or by their reverse order, which is wrong on a graph and on some grids.
int block_for(const Script& s, const std::vector<Inlet>& inlets, const Inlet& inlet) {
  if (!s.imitates(swapped_neighbours) && !s.imitates(reversed_edges)) return inlet.block;
  std::vector<int> blocks;
  std::size_t edge = 0;
  for (const Inlet& other : inlets) {
    if (&other == &inlet) edge = blocks.size();
    if (other.source == inlet.source) blocks.push_back(other.block);
  }
  std::ranges::sort(blocks);
  return blocks[s.imitates(reversed_edges) ? blocks.size() - 1 - edge : edge];
}

template <Form form, bool sends_one_block>
void neighbour_case(Script& s) {
  const Shape& shape = s.shape();
  const Team team = make_team(s);
  const Neighbourhood near = shape.topology == Topology::grid ? make_grid(s, team) : make_graph(s, team);
  const auto inlet = [&](int part) -> const Inlet& { return near.inlets[static_cast<std::size_t>(part)]; };
  // All blocks from one rank to another have one length, so that a swap shows as such, and not as a
  // truncation.
  const auto length = [&](int from, int to) {
    return part_length(s, form, from + 1, sends_one_block ? 0 : to + 1);
  };
  const int inlets = static_cast<int>(near.inlets.size());
  const int outlets = sends_one_block ? 1 : static_cast<int>(near.outlets.size());
  const PartedBuffer out =
      make_parts(s, "send", sends_one_block ? Form::equal : form, *shape.send_layout, outlets, [&](int part) {
        return length(team.me, sends_one_block ? nobody : near.outlets[static_cast<std::size_t>(part)]);
      });
  const PartedBuffer in = make_parts(s, "recv", form, *shape.receive_layout, inlets,
                                     [&](int part) { return length(inlet(part).source, team.me); });
  for (int part = 0; part < outlets; ++part) s.fill(out[part], s.data(s.rank(), part));

  if constexpr (sends_one_block && form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Neighbor_allgather), WAVEBENCH_FN(MPI_Ineighbor_allgather), out.address,
                  out.count, out.type, in.address, in.count, in.type, near.comm);
  } else if constexpr (sends_one_block) {
    s.call_either(WAVEBENCH_FN(MPI_Neighbor_allgatherv), WAVEBENCH_FN(MPI_Ineighbor_allgatherv), out.address,
                  out[0].count(), out.type, in.address, in.counts, in.displacements, in.type, near.comm);
  } else if constexpr (form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Neighbor_alltoall), WAVEBENCH_FN(MPI_Ineighbor_alltoall), out.address,
                  out.count, out.type, in.address, in.count, in.type, near.comm);
  } else if constexpr (form == Form::v) {
    s.call_either(WAVEBENCH_FN(MPI_Neighbor_alltoallv), WAVEBENCH_FN(MPI_Ineighbor_alltoallv), out.address,
                  out.counts, out.displacements, out.type, in.address, in.counts, in.displacements, in.type,
                  near.comm);
  } else {
    s.call_either(WAVEBENCH_FN(MPI_Neighbor_alltoallw), WAVEBENCH_FN(MPI_Ineighbor_alltoallw), out.address,
                  out.counts, out.offsets, out.types, in.address, in.counts, in.offsets, in.types, near.comm);
  }
  s.verify([&] {
    for (int part = 0; part < inlets; ++part) {
      const Inlet& from = inlet(part);
      const int block = block_for(s, near.inlets, from);
      if (from.source != nobody)
        s.expect(in[part], s.data(team.peer(from.source), sends_one_block ? 0 : block));
    }
  });
}

}  // namespace

bool has_uneven_degrees(const Shape& shape) {
  return shape.topology != Topology::grid && std::ranges::any_of(team_sizes(shape), [&](int size) {
           std::map<int, std::int64_t> surplus;
           for (int from = 0; const std::vector<int>& destinations : draw_edges(shape, size)) {
             surplus[from++] += std::ssize(destinations);
             for (const int to : destinations) --surplus[to];
           }
           return std::ranges::any_of(surplus, [](const auto& entry) { return entry.second != 0; });
         });
}

std::vector<Subject> neighbour_cases() {
  return with_immediate_forms({{"MPI_Neighbor_allgather", neighbour_case<Form::equal, true>, 0},
                               {"MPI_Neighbor_allgatherv", neighbour_case<Form::v, true>, 0},
                               {"MPI_Neighbor_alltoall", neighbour_case<Form::equal, false>, 0},
                               {"MPI_Neighbor_alltoallv", neighbour_case<Form::v, false>, 0},
                               {"MPI_Neighbor_alltoallw", neighbour_case<Form::w, false>, 0}});
}

}  // namespace wavebench::mpi::sweep
