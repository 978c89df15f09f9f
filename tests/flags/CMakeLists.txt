wavebench_test(flags SOURCES command_line_test.cpp LIBRARIES wavebench::flags)
