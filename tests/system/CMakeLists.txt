wavebench_test(system SOURCES child_test.cpp output_file_test.cpp progress_test.cpp LIBRARIES wavebench::system)
