find_package(OpenMP REQUIRED COMPONENTS CXX)
wavebench_test(
  cpu
  SOURCES cpu_engine_test.cpp less_work_test.cpp planner_test.cpp
  LIBRARIES wavebench::cpu wavebench::validate OpenMP::OpenMP_CXX)
