// The communicator of a case, and buffers with a part for each of its ranks.
#pragma once

#include "mpi/sweep/script.h"

namespace wavebench::mpi::sweep {

/// Its lists hold ranks of MPI_COMM_WORLD, in the communicator's order.
struct Team {
  Arg<MPI_Comm> comm{};
  std::vector<int> members{};
  std::vector<int> peers{};  ///< The remote group of an intercommunicator, and otherwise the members.
  int me = 0;

  int size() const { return static_cast<int>(members.size()); }
  int peer_count() const { return static_cast<int>(peers.size()); }
  int peer(int index) const { return peers[static_cast<std::size_t>(index)]; }
};

Team make_team(Script& s);
/// Of all the teams in the case.
std::set<int> team_sizes(const Shape& shape);

/// A communicator that the caller makes, and the script frees.
Variable<MPI_Comm> new_communicator(Script& s, const std::string& name);

struct Root {
  Arg<int> argument{};
  int world_rank = 0;
  bool is_me = false;
  bool is_my_peer = false;  ///< Whether this rank sends to it, or receives from it.
};

Root choose_root(const Script& s, const Team& team);

/// The plain call, its v form and its w form.
enum class Form { equal, v, w };

/// The elements in the part that `source` sends as its number `part`. In the v and w forms these differ, and
/// some are empty.
std::int64_t part_length(const Script& s, Form form, int source, int part = 0);

/// A buffer of parts, with the arguments that describe it in each form.
struct PartedBuffer {
  std::vector<Region> parts{};
  Address address{};
  int count = 0;
  TypeArg type{};
  Arg<int*> counts{};
  Arg<int*> displacements{};
  Arg<MPI_Aint*> offsets{};
  Arg<MPI_Datatype*> types{};

  const Region& operator[](int index) const { return parts[static_cast<std::size_t>(index)]; }
};

/// In the v and w forms the parts may have gaps between them, and lie in reverse order.
PartedBuffer make_parts(Script& s, const std::string& name, Form form, const Layout& layout, int parts,
                        const std::function<std::int64_t(int part)>& length);

}  // namespace wavebench::mpi::sweep
