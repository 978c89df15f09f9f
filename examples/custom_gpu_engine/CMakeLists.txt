cmake_minimum_required(VERSION 3.22)
project(my_gpu_engine LANGUAGES CXX)

find_package(wavebench REQUIRED)

# Built with nvcc if there is a CUDA Toolkit, and always for the host layer, which needs no GPU.
wavebench_add_cuda_engine(my_engine my_engine.cu)

# A benchmark binary, for `wavebench run --binary` and `wavebench compare --ab`.
add_executable(bench_mine)
target_link_libraries(bench_mine PRIVATE my_engine wavebench::bench_gpu_main)

# The wavebench command with one more engine, for `validate` and `transform`.
add_executable(my_wavebench)
target_link_libraries(my_wavebench PRIVATE my_engine wavebench::cli_main)
