#include "results/case_id.h"

#include <gtest/gtest.h>

#include "results/result_json.h"

namespace wavebench {
namespace {

TEST(CaseId, ParsesAndFormatsEveryFormOfName) {
  const std::pair<std::string, CaseId> forms[] = {
      {"conv/cpu/morlet/f32", {"conv", "cpu", "morlet", "f32"}},
      {"plan/cpu/sweep/f64/taps:8/variant:avx2",
       {"plan", "cpu", "sweep", "f64", {{"taps", "8"}, {"variant", "avx2"}}}},
      {"masks/gpu-packed/complex/f32/device:host",
       {"masks", "gpu-packed", "complex", "f32", {{"device", "host"}}}},
      {"limit/fma/f32/threads:2", {"limit", "fma", "", "f32", {{"threads", "2"}}}},
      {"limit/gpu-copy", {"limit", "gpu-copy"}},
      {"mpi/barrier/ranks:2", {"mpi", "barrier", "", "", {{"ranks", "2"}}}},
      {"mpi/counter/tree/idle/ranks:4", {"mpi", "counter", "tree/idle", "", {{"ranks", "4"}}}},
      {"BM_Sort<std::string>/8/real_time", {"BM_Sort<std::string>", "8", "real_time"}},
      {"BM_Copy/size:8/real_time/threads:2", {"BM_Copy", "size:8", "real_time", "", {{"threads", "2"}}}},
      {"a:b", {"a:b"}},
      {"", {}}};
  for (const auto& [name, id] : forms) {
    EXPECT_TRUE(CaseId::parse(name) == id) << name;
    EXPECT_EQ(id.name(), name);
  }
}

TEST(CaseId, GivesBackEveryNameOfAStoredRun) {
  const ResultFile results = read_result_file("results/reference.json");
  ASSERT_FALSE(results.benchmarks.empty());
  for (const Entry& entry : results.benchmarks) EXPECT_EQ(CaseId::parse(entry.name).name(), entry.name);
  for (const UntimedCase& item : results.skipped) EXPECT_EQ(CaseId::parse(item.name).name(), item.name);
}

TEST(CaseId, ReadsAddsAndDropsSettings) {
  const CaseId id = CaseId::parse("conv/cpu/sweep/f32/taps:8/variant:avx2");
  EXPECT_EQ(id.setting("variant"), "avx2");
  EXPECT_EQ(id.setting("threads"), "");
  EXPECT_EQ(id.number("taps"), 8);
  EXPECT_EQ(id.number("variant"), std::nullopt);
  EXPECT_EQ(id.without({"taps"}).with("cache", "hot").name(), "conv/cpu/sweep/f32/variant:avx2/cache:hot");
  EXPECT_EQ(CaseId({.workload = id.workload, .settings = id.settings_among({"taps"})}).name(),
            "sweep/taps:8");
}

}  // namespace
}  // namespace wavebench
