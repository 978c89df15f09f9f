// Stands in for a stripped program with Google Benchmark linked statically, which Debian does not supply: of
// the library, only the text of a flag shows. It hands over to the program PATH.real.
#include <unistd.h>

#include <cstdio>
#include <string>

int main(int, char** argv) {
  execv((std::string(argv[0]) + ".real").c_str(), argv);
  std::perror("benchmark_list_tests");
  return 1;
}
