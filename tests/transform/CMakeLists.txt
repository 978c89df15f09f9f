# distributed_transform_test.cpp needs a launcher, and is part of the program in tests/mpi.
wavebench_test(
  transform
  SOURCES run_transform_test.cpp scalogram_test.cpp
  LIBRARIES test_process wavebench::transform wavebench::engines)
