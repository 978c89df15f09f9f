add_subdirectory(harness)
add_subdirectory(convolution)
add_subdirectory(cpu)
add_subdirectory(gpu)
