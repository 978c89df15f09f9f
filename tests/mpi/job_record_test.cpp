#include "mpi/job_record.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/text.h"
#include "core/wording.h"
#include "tests/mpi/job_tests.h"

namespace wavebench::mpi {
namespace {

Variables tuning_among(const std::vector<std::string>& entries) {
  return tuning_variables(join(entries, std::string(1, '\0')));
}

TEST(JobRecord, KeepsEachLibrarysTuning) {
  for (const std::string entry :
       {"MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM=recursive_doubling", "MPICH_OFI_NIC_POLICY=NUMA",
        "MV2_USE_CUDA=1", "I_MPI_ADJUST_BCAST=1:0-1024;2", "OMPI_MCA_pml=^ucx",
        "OMPI_MCA_btl_tcp_if_include=10.1.0.0/16", "UCX_NET_DEVICES=mlx5_0:1", "UCX_IB_PKEY=0x8001",
        "UCX_SOCKADDR_TLS_PRIORITY=rdmacm", "UCX_TLS=", "I_MPI_PIN_DOMAIN=[0xffff0000ffff0000ffff]",
        "UCX_RNDV_THRESH=18446744073709551615", "FI_PROVIDER=a=b"}) {
    const std::size_t equals = entry.find('=');
    EXPECT_EQ(tuning_among({entry}), (Variables{{entry.substr(0, equals), entry.substr(equals + 1)}}));
  }
}

TEST(JobRecord, LeavesOutSecretsAddressesAndWhatIsOneJobs) {
  EXPECT_EQ(tuning_among({"HOME=/home/me",
                          "FILE=a",
                          "PMI_RANK=0",
                          "PMIX_NAMESPACE=7",
                          "OMPI_COMM_WORLD_RANK=0",
                          "OMPI_MCA_orte_precondition_transports=1-2",
                          "OMPI_MCA_ess_base_jobid=8",
                          "OMPI_MCA_initial_wdir=/home/me",
                          "OMPI_MCA_mca_base_env_list=PASSWORD=a",
                          "MPIR_CVAR_CH3_INTERFACE_HOSTNAME=n1",
                          "I_MPI_HYDRA_UUID=1",
                          "MV2_COMM_WORLD_RANK=1",
                          "FI_PSM2_UUID=1",
                          "FI_CXI_DEFAULT_VNI=9",
                          "UCX_AUTH=a",
                          "UCX_APIKEY=a",
                          "FI_MyToken=a",
                          "FI_OPX_JOB_KEY=1",
                          "UCX_A=tcp://n1:5",
                          "UCX_B=192.0.2.1:54311",
                          "UCX_C=54b489595dd20ea7-371886105b1bb519",
                          "UCX_NO_VALUE"}),
            Variables{});
}

TEST(JobRecord, IsSmallAtAThousandNodesAndNamesWhatDiffers) {
  std::vector<RankSeat> seats;
  for (int node = 1; node <= 1001; ++node) {
    if (node == 500) continue;
    for (int core = 0; core < 2; ++core)
      seats.push_back({printed("nid%04.0f.site", node), {core, core + 2}, node == 7 ? 1U : 0U});
  }
  seats[5].processors = {0, 1, 2, 3};
  const JobRecord record = summarise_job(seats, {{{"UCX_TLS", "rc"}, {"FI_A", "1"}}, {{"FI_A", "1"}}});
  EXPECT_EQ(record.hosts, "nid[0001-0499,0501-1001].site");
  EXPECT_EQ(record.mapping, "block");
  EXPECT_EQ(record.binding, "unless named: 0,2 | 1,3; nid0003.site: 0,2 | 0-3");
  EXPECT_EQ(
      record.tuning,
      (Variables{{"FI_A", "1"}, {"UCX_TLS", "rc on 1998 ranks from rank 0; unset on 2 ranks from rank 12"}}));

  for (int rank = 0; RankSeat & seat : seats) seat.processors = {rank++};
  const std::string binding = summarise_job(seats, {{}, {}}).binding;
  EXPECT_LT(binding.size(), 9000U);
  EXPECT_TRUE(binding.ends_with(" more layouts")) << binding;
}

TEST(JobRecord, SaysHowRanksAreDealtToHosts) {
  EXPECT_EQ(summarise_job({{"a"}, {"b9"}, {"b10"}, {"a"}}, {{}}).mapping, "cyclic");
  const JobRecord record = summarise_job({{"a"}, {"b9"}, {"b9"}, {"a"}, {"7"}}, {{}});
  EXPECT_EQ(record.mapping, "0 1 1 0 2");
  EXPECT_EQ(record.hosts, "a,b9,7");
}

TEST(JobRecord, HasTheProcessorsOfEachRankOfThisJob) {
  const JobRecord record = record_job(world());
  if (!world().is_root()) return;
  EXPECT_TRUE(record.binding.starts_with("every host: ")) << record.binding;
  EXPECT_EQ(std::ssize(split(record.binding, '|')), world().size());
}

}  // namespace
}  // namespace wavebench::mpi
