set_source_files_properties(plain_block_fft.cu PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON
                                                          COMPILE_OPTIONS -fno-strict-aliasing)
wavebench_test(
  peers
  SOURCES block_convolution_test.cpp plain_block_fft.cu
  LIBRARIES wavebench::block_convolution wavebench::validate)
