# distributed_transform_test.cpp needs a launcher, and is part of the program in tests/mpi.
wavebench_test(transform SOURCES scalogram_test.cpp tiled_transform_test.cpp LIBRARIES wavebench::transform wavebench::engines)
