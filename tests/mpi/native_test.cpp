// What only a build with MPI has: its errors, and counts beyond an int.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "mpi/checks/library_checks.h"
#include "mpi/native/native_transport.h"
#include "system/descriptor.h"
#include "tests/mpi/job_tests.h"

namespace wavebench::mpi {
namespace {

TEST(Library, AnErrorNamesTheCallAndTheRank) {
  if (!find_launch()) GTEST_SKIP() << "MPI is not started";
  const std::string message = error_of<CallError>([] { world().transport().send({}, 99, 0); });
  EXPECT_TRUE(message.starts_with("MPI_Send failed on rank " + std::to_string(world().rank()) + ": "))
      << message;
  EXPECT_EQ(message.find('\n'), message.npos);
}

TEST(LargeCounts, EveryCollectiveWorksPastALoweredLimit) {
  if (world().size() == 1) GTEST_SKIP() << "it needs at least 2 ranks";
  detail::max_count = 100'000;
  for (const LibraryCheck& check : library_checks()) {
    if (check.name.starts_with("mpi/counter/") || check.name.starts_with("mpi/lock/")) continue;
    EXPECT_EQ(error_of([&] { check.run(world()); }), "nothing was thrown") << check.name;
  }

  // Parts on both sides of the limit in one call.
  const std::vector<int> mine(world().rank() % 2 == 1 ? 30'000 : 3, world().rank());
  for (const int root : {0, 1}) {
    Parts<int> all;
    std::vector<int> back;
    world().gatherv(mine, all, root);
    EXPECT_TRUE(!world().is_root(root) || (std::ranges::is_sorted(all.values) && all.counts[1] == 30'000));
    world().scatterv(all, back, root);
    EXPECT_EQ(back, mine);
  }
  detail::max_count = INT_MAX;
}

TEST(LargeCounts, ABroadcastWorksPastTwoGibibytes) {
  if (world().size() != 2) GTEST_SKIP() << "it is tried with 2 ranks";
  constexpr std::int64_t size = (std::int64_t{1} << 31) + 5;
  constexpr std::int64_t piece = std::int64_t{1} << 22;
  auto* data = static_cast<char*>(
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  madvise(data, size, MADV_HUGEPAGE);
  // To need little memory, the receiver's pieces are all the same one, but for those with a mark.
  const std::int64_t marks[] = {0, size / 2, INT_MAX, size - 1};
  const Descriptor sink(memfd_create("sink", 0));
  EXPECT_EQ(ftruncate(sink.get(), piece), 0);
  for (std::int64_t start = 0; !world().is_root() && start < size; start += piece) {
    if (std::ranges::any_of(marks, [&](std::int64_t mark) { return mark / piece == start / piece; }))
      continue;
    EXPECT_NE(mmap(data + start, piece, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE,
                   sink.get(), 0),
              MAP_FAILED);
  }

  for (const std::int64_t mark : marks)
    data[mark] = static_cast<char>(world().is_root() ? 1 + mark % 100 : 0);
  world().broadcast(std::span(data, size));
  for (const std::int64_t mark : marks) EXPECT_EQ(data[mark], 1 + mark % 100) << mark;
  munmap(data, size);
}

}  // namespace
}  // namespace wavebench::mpi
