// How MPI starts and stops, and how communicators come and go.
#include "mpi/native/native_transport.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text.h"
#include "mpi/job.h"
#include "mpi/placement.h"

namespace wavebench::mpi {

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  // Such as "MPICH Version:\t4.0.2\n..." or "Open MPI v4.1.4, package...".
  std::string line(text.data());
  line.resize(std::min(line.size(), line.find_first_of("\n,")));
  std::ranges::replace(line, '\t', ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty() && word != "Version:") words.emplace_back(word);
  }
  return join(words, " ");
}

namespace detail {
namespace {

int spawn_links = 0;

MPI_Comm duplicate(MPI_Comm handle) {
  MPI_Comm copy = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Comm_dup, handle, &copy);
  return copy;
}

MPI_Comm parent_handle() {
  MPI_Comm handle = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Comm_get_parent, &handle);
  return handle;
}

void initialize() {
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) throw Error("MPI can be started only once in a process");
  int granted = 0;
  if (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted) != MPI_SUCCESS) {
    throw Unavailable("MPI_Init_thread failed");
  }
}

}  // namespace

std::shared_ptr<Transport> start_library() {
  initialize();
  WAVEBENCH_MPI_CALL(MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  WAVEBENCH_MPI_CALL(MPI_Comm_set_errhandler, MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (parent_handle() != MPI_COMM_NULL) ++spawn_links;

  // Until it is known to be otherwise, the job is treated as crowded.
  const auto world = std::make_shared<NativeTransport>(duplicate(MPI_COMM_WORLD), true);
  world->set_oversubscribed(has_crowded_machine(Communicator(world)));
  return world;
}

void stop_library() { MPI_Finalize(); }

void visit_library(void (*visit)(int ranks)) {
  initialize();
  int ranks = 0;
  WAVEBENCH_MPI_CALL(MPI_Comm_size, MPI_COMM_WORLD, &ranks);
  visit(ranks);
  stop_library();
}

bool has_spawn_links() { return spawn_links > 0; }

std::optional<int> universe_size() {
  int* size = nullptr;
  int is_set = 0;
  WAVEBENCH_MPI_CALL(MPI_Comm_get_attr, MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, static_cast<void*>(&size),
                     &is_set);
  return is_set != 0 && *size > 0 ? std::optional(*size) : std::nullopt;
}

void abort_library(int status) {
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

NativeTransport::NativeTransport(MPI_Comm handle, bool oversubscribed, Side side, bool is_spawned)
    : handle_(handle), self_{.side = side, .oversubscribed = oversubscribed}, is_spawned_(is_spawned) {
  WAVEBENCH_MPI_CALL(MPI_Comm_set_errhandler, handle_, MPI_ERRORS_RETURN);
  WAVEBENCH_MPI_CALL(MPI_Comm_rank, handle_, &self_.rank);
  WAVEBENCH_MPI_CALL(MPI_Comm_size, handle_, &self_.size);
  self_.peers = self_.size;
  if (side != Side::none) WAVEBENCH_MPI_CALL(MPI_Comm_remote_size, handle_, &self_.peers);
}

NativeTransport::~NativeTransport() {
  try {
    if (cleanup_.is_safe()) disconnect();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): MPI is broken, and the next call will say so.
  }
}

void NativeTransport::disconnect() {
  if (handle_ == MPI_COMM_NULL) return;
  if (!is_spawned_) return WAVEBENCH_MPI_CALL(MPI_Comm_free, &handle_);
  WAVEBENCH_MPI_CALL(MPI_Comm_disconnect, &handle_);
  --spawn_links;
}

bool NativeTransport::allows_polling_thread() const {
  int granted = 0;
  WAVEBENCH_MPI_CALL(MPI_Query_thread, &granted);
  return granted >= MPI_THREAD_SERIALIZED;
}

std::shared_ptr<Transport> NativeTransport::split(int colour) {
  MPI_Comm part = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Comm_split, handle_, colour, self_.rank, &part);
  return std::make_shared<NativeTransport>(part, self_.oversubscribed, self_.side);
}

std::shared_ptr<Transport> NativeTransport::split_by_node() {
  MPI_Comm part = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Comm_split_type, handle_, MPI_COMM_TYPE_SHARED, self_.rank, MPI_INFO_NULL, &part);
  return std::make_shared<NativeTransport>(part, self_.oversubscribed);
}

std::shared_ptr<Transport> NativeTransport::link(Transport& own) {
  const bool is_parent = self_.rank == 0;
  MPI_Comm joined = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Intercomm_create, dynamic_cast<NativeTransport&>(own).handle_, 0, handle_,
                     is_parent ? 1 : 0, own_tag, &joined);
  return std::make_shared<NativeTransport>(joined, self_.oversubscribed,
                                           is_parent ? Side::parent : Side::worker);
}

std::shared_ptr<Transport> NativeTransport::spawn(const std::vector<std::string>& command, int workers) {
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  for (std::string& word : std::span(words).subspan(1)) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  MPI_Comm joined = MPI_COMM_NULL;
  try {
    WAVEBENCH_MPI_CALL(MPI_Comm_spawn, words[0].c_str(), arguments.data(), workers, MPI_INFO_NULL, 0,
                       MPI_COMM_SELF, &joined, MPI_ERRCODES_IGNORE);
  } catch (const CallError& error) {
    throw Unavailable(error.what());
  }
  ++spawn_links;
  return join_spawned(joined, Side::parent);
}

std::shared_ptr<Transport> NativeTransport::parent() {
  MPI_Comm joined = parent_handle();
  if (joined == MPI_COMM_NULL) return nullptr;
  if (!parent_.expired()) throw Error("this worker is already connected to its parent");
  std::shared_ptr<Transport> link = join_spawned(joined, Side::worker);
  parent_ = link;
  return link;
}

// Each side has counted only its own ranks, so they count again together.
std::shared_ptr<Transport> NativeTransport::join_spawned(MPI_Comm handle, Side side) {
  const auto link = std::make_shared<NativeTransport>(handle, true, side, true);
  MPI_Comm both = MPI_COMM_NULL;
  WAVEBENCH_MPI_CALL(MPI_Intercomm_merge, handle, side == Side::worker ? 1 : 0, &both);
  link->set_oversubscribed(has_crowded_machine(Communicator(std::make_shared<NativeTransport>(both, true))));
  return link;
}

}  // namespace detail
}  // namespace wavebench::mpi
