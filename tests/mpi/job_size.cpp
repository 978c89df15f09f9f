// Prints the size of its job. It uses MPI alone, so a wrong answer is the platform's fault and not
// wavebench's.
#include <mpi.h>

#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::printf("this job has %d ranks\n", size);
  return MPI_Finalize();
}
