wavebench_test(system SOURCES output_file_test.cpp progress_test.cpp LIBRARIES wavebench::system)
