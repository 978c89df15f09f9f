# distributed_transform_test.cpp needs a launcher, and is part of the program in tests/mpi.
wavebench_test(
  transform
  SOURCES run_transform_test.cpp scalogram_test.cpp
  LIBRARIES test_process wavebench::transform wavebench::engines)

# For the programs that draw text. Linked in, it holds whichever folder's test starts them.
add_library(font_leaks OBJECT font_leaks.cpp)
if(WAVEBENCH_SANITIZE)
  target_link_libraries(transform_test PRIVATE font_leaks)
  target_link_libraries(wavebench PRIVATE font_leaks)
endif()
