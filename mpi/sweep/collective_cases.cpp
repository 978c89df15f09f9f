// The cases of the collectives that move data, and of the barrier.
#include <algorithm>

#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

/// One rank comes late. Until it enters the barrier, it must not see what the others send after theirs.
void barrier_case(Script& s) {
  const Team team = make_team(s);
  const Root late = choose_root(s, team);
  const auto world = WAVEBENCH_CONSTANT(MPI_Comm, MPI_COMM_WORLD);
  const TypeArg nothing = WAVEBENCH_CONSTANT(MPI_Datatype, MPI_BYTE);
  if (late.is_me) {
    const Variable<int> early = s.integer("a_rank_left_early");
    for (int look = 0; look < 3; ++look) {
      if (look == 0) s.pause();
      s.call(WAVEBENCH_FN(MPI_Iprobe), WAVEBENCH_INT(MPI_ANY_SOURCE), 1, world, early.out(), no_status());
    }
    s.require(early.get(), 0);
  }
  s.call_either(WAVEBENCH_FN(MPI_Barrier), WAVEBENCH_FN(MPI_Ibarrier), team.comm);
  if (late.is_my_peer && !late.is_me)
    s.call(WAVEBENCH_FN(MPI_Send), no_buffer(), 0, nothing, late.world_rank, 1, world);
  for (const int peer : team.peers) {
    if (late.is_me && peer != s.rank())
      s.call(WAVEBENCH_FN(MPI_Recv), no_buffer(), 0, nothing, peer, 1, world, no_status());
  }
}

void broadcast_case(Script& s) {
  const Team team = make_team(s);
  const Root root = choose_root(s, team);
  const Layout& layout = root.is_me ? *s.shape().send_layout : *s.shape().receive_layout;
  const Region data = s.region("data", layout, s.shape().count);
  if (root.is_me) s.fill(data, s.data(s.rank()));
  s.call_either(WAVEBENCH_FN(MPI_Bcast), WAVEBENCH_FN(MPI_Ibcast), data.address(), data.count(),
                s.type(layout), root.argument, team.comm);
  s.verify([&] {
    if (root.is_my_peer) s.expect(data, s.data(root.world_rank));
  });
}

template <Form form, bool to_all>
void gather_case(Script& s) {
  const Shape& shape = s.shape();
  const Team team = make_team(s);
  const Root root = to_all ? Root{.is_me = true} : choose_root(s, team);
  const Region mine = s.region("send", *shape.send_layout, part_length(s, form, s.rank()));
  const PartedBuffer all = make_parts(s, "recv", form, *shape.receive_layout, team.peer_count(),
                                      [&](int part) { return part_length(s, form, team.peer(part)); });
  const bool in_place = shape.in_place && root.is_me;
  s.fill(in_place ? all[team.me] : mine, s.data(s.rank()));
  const Address from = in_place ? in_place_buffer() : mine.address();
  const Address to = !root.is_me && shape.adds("null", 2) ? no_buffer() : all.address;
  const TypeArg type = s.type(*mine.layout);
  if constexpr (to_all && form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Allgather), WAVEBENCH_FN(MPI_Iallgather), from, mine.count(), type, to,
                  all.count, all.type, team.comm);
  } else if constexpr (to_all) {
    s.call_either(WAVEBENCH_FN(MPI_Allgatherv), WAVEBENCH_FN(MPI_Iallgatherv), from, mine.count(), type, to,
                  all.counts, all.displacements, all.type, team.comm);
  } else if constexpr (form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Gather), WAVEBENCH_FN(MPI_Igather), from, mine.count(), type, to,
                  all.count, all.type, root.argument, team.comm);
  } else {
    s.call_either(WAVEBENCH_FN(MPI_Gatherv), WAVEBENCH_FN(MPI_Igatherv), from, mine.count(), type, to,
                  all.counts, all.displacements, all.type, root.argument, team.comm);
  }
  s.verify([&] {
    for (int part = 0; root.is_me && part < team.peer_count(); ++part)
      s.expect(all[part], s.data(team.peer(part)));
  });
}

template <Form form>
void scatter_case(Script& s) {
  const Shape& shape = s.shape();
  const Team team = make_team(s);
  const Root root = choose_root(s, team);
  const PartedBuffer all = make_parts(s, "send", form, *shape.send_layout, team.peer_count(),
                                      [&](int part) { return part_length(s, form, root.world_rank, part); });
  for (int part = 0; root.is_me && part < team.peer_count(); ++part)
    s.fill(all[part], s.data(s.rank(), part));
  const Region mine = s.region("recv", *shape.receive_layout, part_length(s, form, root.world_rank, team.me));
  const bool in_place = shape.in_place && root.is_me;
  const Address from = !root.is_me && shape.adds("null", 2) ? no_buffer() : all.address;
  const Address to = in_place ? in_place_buffer() : mine.address();
  const TypeArg type = s.type(*mine.layout);
  if constexpr (form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Scatter), WAVEBENCH_FN(MPI_Iscatter), from, all.count, all.type, to,
                  mine.count(), type, root.argument, team.comm);
  } else {
    s.call_either(WAVEBENCH_FN(MPI_Scatterv), WAVEBENCH_FN(MPI_Iscatterv), from, all.counts,
                  all.displacements, all.type, to, mine.count(), type, root.argument, team.comm);
  }
  s.verify([&] {
    if (root.is_my_peer && !in_place) s.expect(mine, s.data(root.world_rank, team.me));
  });
}

template <Form form>
void all_to_all_case(Script& s) {
  const Shape& shape = s.shape();
  const Team team = make_team(s);
  // In place, two ranks exchange as much as each other.
  const auto length = [&](int from, int to) {
    return shape.in_place ? part_length(s, form, std::min(from, to), std::max(from, to))
                          : part_length(s, form, from, to);
  };
  const PartedBuffer in = make_parts(s, "recv", form, *shape.receive_layout, team.peer_count(),
                                     [&](int part) { return length(team.peer(part), s.rank()); });
  const PartedBuffer out =
      shape.in_place ? in : make_parts(s, "send", form, *shape.send_layout, team.peer_count(), [&](int part) {
        return length(s.rank(), team.peer(part));
      });
  for (int part = 0; part < team.peer_count(); ++part) s.fill(out[part], s.data(s.rank(), team.peer(part)));
  const Address from = shape.in_place ? in_place_buffer() : out.address;
  if constexpr (form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Alltoall), WAVEBENCH_FN(MPI_Ialltoall), from, out.count, out.type,
                  in.address, in.count, in.type, team.comm);
  } else if constexpr (form == Form::v) {
    s.call_either(WAVEBENCH_FN(MPI_Alltoallv), WAVEBENCH_FN(MPI_Ialltoallv), from, out.counts,
                  out.displacements, out.type, in.address, in.counts, in.displacements, in.type, team.comm);
  } else {
    s.call_either(WAVEBENCH_FN(MPI_Alltoallw), WAVEBENCH_FN(MPI_Ialltoallw), from, out.counts,
                  out.displacements, out.types, in.address, in.counts, in.displacements, in.types, team.comm);
  }
  s.verify([&] {
    for (int part = 0; part < team.peer_count(); ++part)
      s.expect(in[part], s.data(team.peer(part), s.rank()));
  });
}

}  // namespace

std::vector<Subject> collective_cases() {
  constexpr unsigned parted = Subject::inter | Subject::in_place | Subject::has_parts;
  return with_immediate_forms({{"MPI_Barrier", barrier_case, Subject::inter | Subject::brief},
                               {"MPI_Bcast", broadcast_case, Subject::inter},
                               {"MPI_Gather", gather_case<Form::equal, false>, parted},
                               {"MPI_Gatherv", gather_case<Form::v, false>, parted},
                               {"MPI_Scatter", scatter_case<Form::equal>, parted},
                               {"MPI_Scatterv", scatter_case<Form::v>, parted},
                               {"MPI_Allgather", gather_case<Form::equal, true>, parted},
                               {"MPI_Allgatherv", gather_case<Form::v, true>, parted},
                               {"MPI_Alltoall", all_to_all_case<Form::equal>, parted},
                               {"MPI_Alltoallv", all_to_all_case<Form::v>, parted},
                               {"MPI_Alltoallw", all_to_all_case<Form::w>, parted}});
}

}  // namespace wavebench::mpi::sweep
