add_library(faulty_engine STATIC faulty_engine.cpp)
target_link_libraries(faulty_engine PUBLIC wavebench::core)

wavebench_test(
  validate
  SOURCES batch_faults_test.cpp conformance_test.cpp output_check_test.cpp planted_faults_test.cpp tile_fault_test.cpp
  LIBRARIES wavebench::validate wavebench::reference wavebench::io faulty_engine)

wavebench_test_program(faulty_command SOURCES faulty_command.cpp LIBRARIES wavebench::cli faulty_engine)
wavebench_python_test(validate command_test.py ENVIRONMENT "FAULTY_WAVEBENCH=$<TARGET_FILE:faulty_command_test>"
                      "BENCH_FAULTY=$<TARGET_FILE:bench_faulty>")
wavebench_python_test(validate against_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(validate reduced_outputs_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(validate prepared_signals_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
