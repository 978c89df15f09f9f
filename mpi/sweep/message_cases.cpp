// The cases of point-to-point messages. The end of a message that a case is not about uses a nonblocking
// call, so no order of events can deadlock, even when a rank sends to itself.
#include <algorithm>

#include "mpi/sweep/team.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr int largest_tag = 32767;  // The least that a library may allow.

/// One message between two ranks, as either of them sees it.
struct Message {
  explicit Message(Script& script)
      : s(script),
        team(make_team(s)),
        tag(s.shape().adds("large tag", 4) ? largest_tag : 2 + s.shape().pick("tag", 100)),
        out(s.region("send", *s.shape().send_layout, s.shape().count)),
        in(s.region("recv", *s.shape().receive_layout,
                    s.shape().count + (s.shape().adds("room", 3) ? s.shape().unit() : 0))) {
    // Partners' ranks have one sum, which if it is even leaves some ranks to themselves.
    const int sum = 2 * s.shape().pick("partner", team.size()) + (s.shape().adds("self", 8) ? 0 : 1);
    partner = (sum + team.size() - team.me) % team.size();
    const bool is_first = (team.me < partner) == s.shape().has_first_root;
    sends = partner == team.me || is_first;
    receives = partner == team.me || !is_first;
    if (receives) status = s.new_status();
    s.fill(out, s.data(s.rank()));
  }

  Arg<int> source() const {
    return s.shape().adds("any source", 4) ? WAVEBENCH_INT(MPI_ANY_SOURCE)
                                           : Arg<int>{partner, std::to_string(partner)};
  }
  Arg<int> wanted_tag() const {
    return s.shape().adds("any tag", 4) ? WAVEBENCH_INT(MPI_ANY_TAG) : Arg<int>{tag, std::to_string(tag)};
  }

  template <class Pointer>
  Variable<MPI_Request> start_send(Function<Pointer> function) const {
    Variable<MPI_Request> request = s.new_request();
    s.call(function, out.address(), out.count(), s.type(*out.layout), partner, tag, team.comm, request.out());
    return request;
  }
  template <class Pointer>
  Variable<MPI_Request> start_receive(Function<Pointer> function) const {
    Variable<MPI_Request> request = s.new_request();
    s.call(function, in.address(), in.count(), s.type(*in.layout), source(), wanted_tag(), team.comm,
           request.out());
    return request;
  }

  void check_status() const {
    s.require(Arg<int>{status.place->MPI_SOURCE, status.name + ".MPI_SOURCE"}, partner);
    s.require(Arg<int>{status.place->MPI_TAG, status.name + ".MPI_TAG"}, tag);
    const Variable<int> count = s.integer("count_received");
    s.call(WAVEBENCH_FN(MPI_Get_count), status.out(), s.type(*in.layout), count.out());
    s.require(count.get(), s.shape().count / in.layout->elements());
  }
  void check_arrival(int part = 0) const {
    Region written = in;
    written.elements = s.shape().count;
    s.verify([&] { s.expect(written, s.data(team.peer(partner), part)); });
    check_status();
  }
  /// Once a send is complete, its buffer is free for other data.
  void reuse(int part = 1) const {
    s.verify();
    s.fill(out, s.data(s.rank(), part));
  }

  Script& s;
  Team team;
  int tag;
  Region out;
  Region in;
  Variable<MPI_Status> status;
  int partner = 0;
  bool sends = false;
  bool receives = false;
};

enum class Mode { standard, buffered, synchronous, ready };

void attach_buffer(Script& s) {
  // Two messages, as a persistent send may not yet have given up the room of the one before.
  const int bytes = 2 * static_cast<int>(s.shape().bytes() + MPI_BSEND_OVERHEAD + 64);
  Buffer& room = s.buffer("attached", bytes / s.shape().element->size + 1);
  s.call(WAVEBENCH_FN(MPI_Buffer_attach), room.address(), bytes);
  s.at_end([&s] {
    const Variable<void*> address = s.variable<void*>("void *", "detached");
    s.call(WAVEBENCH_FN(MPI_Buffer_detach), address.untyped_out(), s.integer("detached_size").out());
  });
  s.leave_to_library(room);
}

/// A synchronous send must still be waiting when its receiver comes late. Its sender says when it is over.
void check_held_back(const Message& m) {
  const Variable<int> early = m.s.integer("send_ended_early");
  m.s.pause();
  for (int look = 0; look < 3; ++look)
    m.s.call(WAVEBENCH_FN(MPI_Iprobe), m.partner, 1, m.team.comm, early.out(), no_status());
  m.s.require(early.get(), 0);
}

template <Mode mode>
void send_case(Script& s) {
  const auto by_mode = [](auto... functions) {
    return std::array{functions...}[static_cast<std::size_t>(mode)];
  };
  const auto blocking = by_mode(WAVEBENCH_FN(MPI_Send), WAVEBENCH_FN(MPI_Bsend), WAVEBENCH_FN(MPI_Ssend),
                                WAVEBENCH_FN(MPI_Rsend));
  const auto immediate = by_mode(WAVEBENCH_FN(MPI_Isend), WAVEBENCH_FN(MPI_Ibsend), WAVEBENCH_FN(MPI_Issend),
                                 WAVEBENCH_FN(MPI_Irsend));
  const auto persistent = by_mode(WAVEBENCH_FN(MPI_Send_init), WAVEBENCH_FN(MPI_Bsend_init),
                                  WAVEBENCH_FN(MPI_Ssend_init), WAVEBENCH_FN(MPI_Rsend_init));
  const Message m(s);
  const TypeArg nothing = WAVEBENCH_CONSTANT(MPI_Datatype, MPI_BYTE);
  const bool comes_late = mode == Mode::synchronous && m.partner != m.team.me && s.shape().adds("late", 16);
  if (mode == Mode::buffered && m.sends) attach_buffer(s);
  const bool repeats = s.is_about(persistent.name);
  Variable<MPI_Request> sending;
  if (repeats && m.sends) sending = m.start_send(persistent);

  for (int round = 0; round < (repeats ? 2 : 1); ++round) {
    Variable<MPI_Request> receiving;
    if (comes_late && m.receives) check_held_back(m);
    if (mode != Mode::buffered && m.receives) receiving = m.start_receive(WAVEBENCH_FN(MPI_Irecv));
    if (mode == Mode::ready) s.call(WAVEBENCH_FN(MPI_Barrier), m.team.comm);
    if (m.sends && repeats) {
      s.call(WAVEBENCH_FN(MPI_Start), sending.out());
      s.finish(sending);
    } else if (m.sends) {
      s.call_either(blocking, immediate, m.out.address(), m.out.count(), s.type(*m.out.layout), m.partner,
                    m.tag, m.team.comm);
    }
    if (m.sends && !m.receives) m.reuse(round + 1);
    if (comes_late && m.sends)
      s.call(WAVEBENCH_FN(MPI_Send), no_buffer(), 0, nothing, m.partner, 1, m.team.comm);
    // A buffered send must end without its receiver.
    if (mode == Mode::buffered) s.call(WAVEBENCH_FN(MPI_Barrier), m.team.comm);
    if (!m.receives) continue;
    if (mode == Mode::buffered) receiving = m.start_receive(WAVEBENCH_FN(MPI_Irecv));
    s.call(WAVEBENCH_FN(MPI_Wait), receiving.out(), m.status.out());
    m.check_arrival(round);
    if (comes_late)
      s.call(WAVEBENCH_FN(MPI_Recv), no_buffer(), 0, nothing, m.partner, 1, m.team.comm, no_status());
    if (m.sends) m.reuse(round + 1);
  }
  if (repeats && m.sends) s.call(WAVEBENCH_FN(MPI_Request_free), sending.out());
}

/// Completes a request with the call that the case is about, as the middle one of three where that takes
/// many.
void complete_as_subject(const Message& m, const Variable<MPI_Request>& request) {
  Script& s = m.s;
  const Variable<int> done = s.integer("done");
  if (s.is_about("MPI_Test"))
    return s.call_until(done, WAVEBENCH_FN(MPI_Test), request.out(), done.out(), m.status.out());
  if (s.is_about("MPI_Wait")) return s.call(WAVEBENCH_FN(MPI_Wait), request.out(), m.status.out());
  const auto none = WAVEBENCH_CONSTANT(MPI_Request, MPI_REQUEST_NULL);
  const auto requests = s.array<MPI_Request>("MPI_Request", {none, request.get(), none}, "requests");
  const Variable<int> index = s.integer("completed");
  if (s.is_about("MPI_Waitall") || s.is_about("MPI_Testall")) {
    const auto statuses =
        s.array<MPI_Status>("MPI_Status", std::vector<Arg<MPI_Status>>(3, {{}, "{0}"}), "statuses");
    if (s.is_about("MPI_Waitall")) s.call(WAVEBENCH_FN(MPI_Waitall), 3, requests, statuses);
    if (s.is_about("MPI_Testall"))
      s.call_until(done, WAVEBENCH_FN(MPI_Testall), 3, requests, done.out(), statuses);
    return s.step(m.status.name + " = " + statuses.text + "[1];",
                  [&] { *m.status.place = statuses.value[1]; });
  }
  if (s.is_about("MPI_Waitany")) s.call(WAVEBENCH_FN(MPI_Waitany), 3, requests, index.out(), m.status.out());
  if (s.is_about("MPI_Testany"))
    s.call_until(done, WAVEBENCH_FN(MPI_Testany), 3, requests, index.out(), done.out(), m.status.out());
  if (s.is_about("MPI_Waitsome"))
    s.call(WAVEBENCH_FN(MPI_Waitsome), 3, requests, done.out(), index.out(), m.status.out());
  if (s.is_about("MPI_Testsome"))
    s.call_until(done, WAVEBENCH_FN(MPI_Testsome), 3, requests, done.out(), index.out(), m.status.out());
  s.require(index.get(), 1);
}

void receive_probed(const Message& m) {
  Script& s = m.s;
  const Variable<MPI_Message> message = s.variable<MPI_Message>("MPI_Message", "message");
  if (s.is_about("MPI_Improbe")) {
    const Variable<int> found = s.integer("found");
    s.call_until(found, WAVEBENCH_FN(MPI_Improbe), m.source(), m.wanted_tag(), m.team.comm, found.out(),
                 message.out(), m.status.out());
  } else {
    s.call(WAVEBENCH_FN(MPI_Mprobe), m.source(), m.wanted_tag(), m.team.comm, message.out(), m.status.out());
  }
  m.check_status();
  const TypeArg type = s.type(*m.in.layout);
  if (!s.is_about("MPI_Imrecv"))
    return s.call(WAVEBENCH_FN(MPI_Mrecv), m.in.address(), m.in.count(), type, message.out(), m.status.out());
  const Variable<MPI_Request> request = s.new_request();
  s.call(WAVEBENCH_FN(MPI_Imrecv), m.in.address(), m.in.count(), type, message.out(), request.out());
  s.finish(request, m.status.out());
}

void receive_blocking(const Message& m) {
  Script& s = m.s;
  if (s.is_about("MPI_Probe"))
    s.call(WAVEBENCH_FN(MPI_Probe), m.source(), m.wanted_tag(), m.team.comm, m.status.out());
  if (s.is_about("MPI_Iprobe")) {
    const Variable<int> found = s.integer("found");
    s.call_until(found, WAVEBENCH_FN(MPI_Iprobe), m.source(), m.wanted_tag(), m.team.comm, found.out(),
                 m.status.out());
  }
  if (!s.is_about("MPI_Recv")) m.check_status();
  s.call(WAVEBENCH_FN(MPI_Recv), m.in.address(), m.in.count(), s.type(*m.in.layout), m.source(),
         m.wanted_tag(), m.team.comm, m.status.out());
}

void receive_immediate(const Message& m) {
  const Variable<MPI_Request> request = m.start_receive(WAVEBENCH_FN(MPI_Irecv));
  m.s.is_about("MPI_Irecv") ? m.s.finish(request, m.status.out()) : complete_as_subject(m, request);
}

void receive_persistent(const Message& m) {
  const Variable<MPI_Request> request = m.start_receive(WAVEBENCH_FN(MPI_Recv_init));
  m.s.is_about("MPI_Startall") ? m.s.call(WAVEBENCH_FN(MPI_Startall), 1, request.out())
                               : m.s.call(WAVEBENCH_FN(MPI_Start), request.out());
  m.s.finish(request, m.status.out());
  m.s.call(WAVEBENCH_FN(MPI_Request_free), request.out());
}

/// The message may travel between two others: one with another tag, which must not match, and one with the
/// same tag, which must not overtake it.
template <void (*receive)(const Message&)>
void receive_case(Script& s) {
  const Message m(s);
  const bool has_company = s.shape().adds("company", 2);
  const int first_tag = m.wanted_tag().value == MPI_ANY_TAG ? -1 : m.tag - 1;
  const auto other = [&](const char* name, int part) {
    Region region = s.region(name, plain_layout(), has_company ? 1 : 0);
    if (m.sends) s.fill(region, s.data(s.rank(), part));
    return region;
  };
  const std::array others{other("before", 2), other("after", 3)};
  const std::array tags{first_tag, m.tag};
  std::vector<Variable<MPI_Request>> requests;
  const auto send_other = [&](std::size_t i) {
    if (!has_company || tags[i] < 0) return;
    requests.push_back(s.new_request());
    s.call(WAVEBENCH_FN(MPI_Isend), others[i].address(), 1, s.type(plain_layout()), m.partner, tags[i],
           m.team.comm, requests.back().out());
  };
  if (m.sends) {
    send_other(0);
    requests.push_back(m.start_send(WAVEBENCH_FN(MPI_Isend)));
    send_other(1);
  }
  // The messages then arrive before they are expected.
  if (s.shape().adds("unexpected", 3)) s.call(WAVEBENCH_FN(MPI_Barrier), m.team.comm);
  if (m.receives) {
    receive(m);
    m.check_arrival();
    for (std::size_t i = 0; has_company && i < others.size(); ++i) {
      if (tags[i] < 0) continue;
      const Region got = s.region("other", plain_layout(), 1);
      s.call(WAVEBENCH_FN(MPI_Recv), got.address(), 1, s.type(plain_layout()), m.partner, tags[i],
             m.team.comm, no_status());
      s.verify([&] { s.expect(got, s.data(m.team.peer(m.partner), static_cast<int>(i) + 2)); });
    }
  }
  for (const Variable<MPI_Request>& request : requests)
    s.call(WAVEBENCH_FN(MPI_Wait), request.out(), no_status());
  s.verify();
}

/// A shift along the team, whose ends either meet or face MPI_PROC_NULL.
void exchange_case(Script& s) {
  const Team team = make_team(s);
  const bool is_ring = !s.shape().adds("open", 3);
  const auto neighbour = [&](int step) {
    const int rank = (team.me + step + team.size()) % team.size();
    return is_ring || rank == team.me + step ? Arg<int>{rank, std::to_string(rank)}
                                             : WAVEBENCH_INT(MPI_PROC_NULL);
  };
  const Arg<int> source = neighbour(-1);
  const Region out = s.region("send", *s.shape().send_layout, s.shape().count);
  const Region in =
      s.is_about("MPI_Sendrecv") ? s.region("recv", *s.shape().receive_layout, s.shape().count) : out;
  s.fill(out, s.data(s.rank()));
  const Variable<MPI_Status> status = s.new_status();
  const TypeArg type = s.type(*out.layout);
  if (s.is_about("MPI_Sendrecv")) {
    s.call(WAVEBENCH_FN(MPI_Sendrecv), out.address(), out.count(), type, neighbour(1), 5, in.address(),
           in.count(), s.type(*in.layout), source, 5, team.comm, status.out());
  } else {
    s.call(WAVEBENCH_FN(MPI_Sendrecv_replace), out.address(), out.count(), type, neighbour(1), 5, source, 5,
           team.comm, status.out());
  }
  s.verify([&] {
    if (source.value != MPI_PROC_NULL) s.expect(in, s.data(team.peer(source.value)));
  });
  s.require(Arg<int>{status.place->MPI_SOURCE, status.name + ".MPI_SOURCE"}, source);
}

/// Packs with one layout, and unpacks with another. The packed form is the library's own affair.
void pack_case(Script& s) {
  const Shape& shape = s.shape();
  const auto world = WAVEBENCH_CONSTANT(MPI_Comm, MPI_COMM_WORLD);
  const Region out = s.region("send", *shape.send_layout, shape.count);
  const Region in = s.region("recv", *shape.receive_layout, shape.count);
  s.fill(out, s.data(s.rank()));
  const Variable<int> size = s.integer("type_size");
  s.call(WAVEBENCH_FN(MPI_Type_size), s.type(*out.layout), size.out());
  s.require(size.get(), out.layout->elements() * shape.element->data_size());

  Buffer& packed = s.buffer("packed", shape.count + 256);
  s.leave_to_library(packed);
  const auto room = static_cast<int>(packed.bytes());
  const Arg<int*> end = s.array<int>("int", {{0, "0"}}, "end");
  s.call(WAVEBENCH_FN(MPI_Pack), out.address(), out.count(), s.type(*out.layout), packed.address(), room, end,
         world);
  s.call(WAVEBENCH_FN(MPI_Unpack), packed.address(), Arg<int>{*end.value, '*' + end.text}, s.ints({0}),
         in.address(), in.count(), s.type(*in.layout), world);
  s.verify([&] { s.expect(in, s.data(s.rank())); });
}

}  // namespace

std::vector<Subject> message_cases() {
  std::vector<Subject> all;
  const auto add = [&](std::initializer_list<const char*> names, void (*body)(Script&), unsigned traits = 0) {
    for (const char* name : names) all.push_back({name, body, traits});
  };
  add({"MPI_Send", "MPI_Isend", "MPI_Send_init"}, send_case<Mode::standard>);
  add({"MPI_Bsend", "MPI_Ibsend", "MPI_Bsend_init"}, send_case<Mode::buffered>);
  add({"MPI_Ssend", "MPI_Issend", "MPI_Ssend_init"}, send_case<Mode::synchronous>);
  add({"MPI_Rsend", "MPI_Irsend", "MPI_Rsend_init"}, send_case<Mode::ready>);
  add({"MPI_Recv"}, receive_case<receive_blocking>);
  add({"MPI_Probe", "MPI_Iprobe"}, receive_case<receive_blocking>, Subject::brief);
  add({"MPI_Irecv"}, receive_case<receive_immediate>);
  add({"MPI_Wait", "MPI_Waitall", "MPI_Waitany", "MPI_Waitsome", "MPI_Test", "MPI_Testall", "MPI_Testany",
       "MPI_Testsome"},
      receive_case<receive_immediate>, Subject::brief);
  add({"MPI_Recv_init"}, receive_case<receive_persistent>);
  add({"MPI_Startall"}, receive_case<receive_persistent>, Subject::brief);
  add({"MPI_Mrecv", "MPI_Imrecv"}, receive_case<receive_probed>);
  add({"MPI_Mprobe", "MPI_Improbe"}, receive_case<receive_probed>, Subject::brief);
  add({"MPI_Sendrecv", "MPI_Sendrecv_replace"}, exchange_case);
  add({"MPI_Pack", "MPI_Unpack"}, pack_case);
  return all;
}

}  // namespace wavebench::mpi::sweep
