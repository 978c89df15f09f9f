if(NOT WAVEBENCH_HAS_MPI)
  return()
endif()

add_executable(bench_mpi barrier_measurement.cpp collective_cases.cpp mpi_main.cpp overhead_cases.cpp
                         rank_measurement.cpp shared_array_cases.cpp ticket_cases.cpp transform_cases.cpp)
target_link_libraries(bench_mpi PRIVATE wavebench::cpu wavebench::transform wavebench::workloads wavebench::harness wavebench_signals
                                        wavebench_raw_mpi)

target_sources(bench_mpi PRIVATE call_times.cpp payload.cpp shared_latency_cases.cpp transfer_cases.cpp
                                 transfer_measurement.cpp link_cases.cpp link_probe.cpp)
target_link_libraries(bench_mpi PRIVATE wavebench::compare wavebench::gpu ${CMAKE_DL_LIBS})
