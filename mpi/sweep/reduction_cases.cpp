// The cases of the reductions, scans and reduce-scatters.
#include <algorithm>

#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

/// A team with its operands in place, and room for the result.
struct Operands {
  Operands(Script& s, Team ranks, std::int64_t given, std::int64_t received, bool in_place)
      : team(std::move(ranks)),
        result(s.region("recv", *s.shape().send_layout, in_place ? given : received)),
        from(in_place_buffer()),
        type(s.type(*result.layout)),
        op(s.operation()) {
    const Region mine = in_place ? result : s.region("send", *result.layout, given);
    s.fill(mine, s.operand(team.members[0], team.size(), team.me));
    if (!in_place) from = mine.address();
    result.elements = received;
  }

  /// Over the first `used` peers.
  Values total(const Script& s, int used) const { return s.reduction(team.peer(0), team.peer_count(), used); }

  Team team;
  Region result;
  Address from;
  TypeArg type;
  Arg<MPI_Op> op;
};

void reduce_case(Script& s) {
  const Team team = make_team(s);
  const Root root = choose_root(s, team);
  const Operands x(s, team, s.shape().count, s.shape().count, s.shape().in_place && root.is_me);
  const Address to = !root.is_me && s.shape().adds("null", 2) ? no_buffer() : x.result.address();
  s.call_either(WAVEBENCH_FN(MPI_Reduce), WAVEBENCH_FN(MPI_Ireduce), x.from, to, x.result.count(), x.type,
                x.op, root.argument, team.comm);
  s.verify([&] {
    if (root.is_me) s.expect(x.result, x.total(s, team.peer_count()));
  });
}

/// These have the same arguments, and differ in whose operands a rank gets.
enum class Reach { all, up_to_me, before_me };

template <Reach reach>
void reduce_everywhere_case(Script& s) {
  const Operands x(s, make_team(s), s.shape().count, s.shape().count, s.shape().in_place);
  const auto call = [&](auto blocking, auto immediate) {
    s.call_either(blocking, immediate, x.from, x.result.address(), x.result.count(), x.type, x.op,
                  x.team.comm);
  };
  if (reach == Reach::all) call(WAVEBENCH_FN(MPI_Allreduce), WAVEBENCH_FN(MPI_Iallreduce));
  if (reach == Reach::up_to_me) call(WAVEBENCH_FN(MPI_Scan), WAVEBENCH_FN(MPI_Iscan));
  if (reach == Reach::before_me) call(WAVEBENCH_FN(MPI_Exscan), WAVEBENCH_FN(MPI_Iexscan));
  const int used = reach == Reach::all ? x.team.peer_count() : x.team.me + (reach == Reach::up_to_me ? 1 : 0);
  // The first rank's result of an exclusive scan is undefined, but in place its buffer is unchanged.
  if (used == 0 && !s.shape().in_place) s.ignore(*x.result.buffer);
  s.verify([&] {
    if (used > 0) s.expect(x.result, x.total(s, used));
  });
}

template <Form form>
void reduce_scatter_case(Script& s) {
  const Team team = make_team(s);
  // The two groups of an intercommunicator need the same total.
  const int repeats = s.shape().team == TeamKind::inter ? team.peer_count() : 1;
  const auto length = [&](int part) {
    return repeats * part_length(s, s.shape().team == TeamKind::inter ? Form::equal : form, 0, part);
  };
  std::vector<int> counts;
  std::int64_t total = 0;
  std::int64_t before_mine = 0;
  for (int part = 0; part < team.size(); ++part) {
    if (part == team.me) before_mine = total;
    total += length(part);
    counts.push_back(static_cast<int>(length(part) / s.shape().unit()));
  }
  const Operands x(s, team, total, length(team.me), s.shape().in_place);
  if constexpr (form == Form::equal) {
    s.call_either(WAVEBENCH_FN(MPI_Reduce_scatter_block), WAVEBENCH_FN(MPI_Ireduce_scatter_block), x.from,
                  x.result.address(), x.result.count(), x.type, x.op, team.comm);
  } else {
    s.call_either(WAVEBENCH_FN(MPI_Reduce_scatter), WAVEBENCH_FN(MPI_Ireduce_scatter), x.from,
                  x.result.address(), s.ints(counts), x.type, x.op, team.comm);
  }
  if (s.shape().in_place) s.ignore(*x.result.buffer);
  s.verify([&] {
    Values mine = x.total(s, team.peer_count());
    std::ranges::rotate(mine, mine.begin() + before_mine % std::ssize(mine));
    s.expect(x.result, mine);
  });
}

void reduce_local_case(Script& s) {
  const Layout& layout = *s.shape().send_layout;
  const Region in = s.region("in", layout, s.shape().count);
  const Region in_out = s.region("in_out", layout, s.shape().count);
  s.fill(in, s.operand(s.rank(), 2, 0));
  s.fill(in_out, s.operand(s.rank(), 2, 1));
  const TypeArg type = s.type(layout);
  s.call(WAVEBENCH_FN(MPI_Reduce_local), in.address(), in_out.address(), in.count(), type, s.operation());
  s.verify([&] { s.expect(in_out, s.reduction(s.rank(), 2, 2)); });
}

}  // namespace

std::vector<Subject> reduction_cases() {
  constexpr unsigned scan = Subject::reduces | Subject::in_place;
  std::vector<Subject> all = with_immediate_forms(
      {{"MPI_Reduce", reduce_case, scan | Subject::inter},
       {"MPI_Allreduce", reduce_everywhere_case<Reach::all>, scan | Subject::inter},
       {"MPI_Scan", reduce_everywhere_case<Reach::up_to_me>, scan},
       {"MPI_Exscan", reduce_everywhere_case<Reach::before_me>, scan},
       {"MPI_Reduce_scatter", reduce_scatter_case<Form::v>, scan | Subject::inter | Subject::has_parts},
       {"MPI_Reduce_scatter_block", reduce_scatter_case<Form::equal>,
        scan | Subject::inter | Subject::has_parts}});
  all.push_back({"MPI_Reduce_local", reduce_local_case, Subject::reduces});
  return all;
}

}  // namespace wavebench::mpi::sweep
