wavebench_test(
  core
  SOURCES batch_test.cpp engine_test.cpp filter_bank_test.cpp masks_test.cpp parsing_test.cpp signal_test.cpp
          wording_test.cpp
  LIBRARIES wavebench::core)

wavebench_test_program(print_masks SOURCES print_masks.cpp LIBRARIES wavebench::core)
wavebench_python_test(core pywavelets_test.py ENVIRONMENT "PRINT_MASKS=$<TARGET_FILE:print_masks_test>")
