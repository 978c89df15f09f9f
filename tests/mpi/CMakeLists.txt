add_library(mpi_job_tests STATIC group_script.cpp job_tests.cpp)
target_link_libraries(mpi_job_tests PUBLIC wavebench::mpi_primitives GTest::gtest)
target_compile_options(mpi_job_tests PRIVATE -O0)

set(sources communicator_test.cpp job_record_test.cpp one_sided_test.cpp ranks_main.cpp worker_group_test.cpp
            ../transform/distributed_transform_test.cpp)
if(WAVEBENCH_HAS_MPI)
  list(APPEND sources atomic_mix_test.cpp native_test.cpp)
endif()
wavebench_test_program(mpi SOURCES ${sources} LIBRARIES mpi_job_tests wavebench_raw_mpi wavebench::cpu
                                                        wavebench::mpi wavebench::validate)

# All traffic stays on this machine. Open MPI needs leave to run as root and to have more ranks than cores.
set(environment
    UCX_NET_DEVICES=lo FI_TCP_IFACE=lo FI_SOCKETS_IFACE=lo HYDRA_IFACE=lo OMPI_MCA_btl_tcp_if_include=lo
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
    PRTE_MCA_hwloc_default_binding_policy=none WAVEBENCH_LAUNCHER= OMP_WAIT_POLICY=passive
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")

# mpi_job_test(NAME COMMAND word... [ENVIRONMENT NAME=value...])
# Ranks spin while they wait, so each job has the machine to itself.
function(mpi_job_test name)
  cmake_parse_arguments(ARG "" "" "COMMAND;ENVIRONMENT" ${ARGN})
  add_test(NAME mpi.${name} COMMAND ${ARG_COMMAND} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(mpi.${name} PROPERTIES TIMEOUT 300 RUN_SERIAL ON LABELS mpi
                       ENVIRONMENT "${environment};${ARG_ENVIRONMENT}")
endfunction()

mpi_job_test(no_launcher COMMAND mpi_test)
if(NOT WAVEBENCH_HAS_MPI OR NOT MPIEXEC_EXECUTABLE)
  mpi_job_test(launched COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this build has no MPI, or no mpiexec")
  set_tests_properties(mpi.launched PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
  return()
endif()

set(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
find_package(MPI 3.0 REQUIRED COMPONENTS CXX)

# With a broken launcher, this test fails with the cause, and those that need the launcher are not run.
add_executable(job_size job_size.cpp)
set_target_properties(job_size PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(job_size PRIVATE MPI::MPI_CXX)
add_dependencies(mpi_job_tests job_size)
string(JOIN "$<SEMICOLON>" trial ${launcher} 2 $<TARGET_FILE:job_size>)
mpi_job_test(launcher_works COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${trial}" -P tests/mpi/launcher_works.cmake)

foreach(ranks IN ITEMS 1 2 3 5)
  mpi_job_test(ranks_${ranks} COMMAND ${launcher} ${ranks} $<TARGET_FILE:mpi_test>
               ENVIRONMENT EXPECTED_RANKS=${ranks})
endforeach()

# Only MPICH's launcher can make two nodes of one machine.
execute_process(COMMAND "${MPIEXEC_EXECUTABLE}" --version OUTPUT_VARIABLE launcher_version ERROR_QUIET TIMEOUT 10)
if(launcher_version MATCHES "HYDRA")
  set(two_nodes MPIR_CVAR_NUM_CLIQUES=2)
  mpi_job_test(two_nodes COMMAND ${launcher} 4 $<TARGET_FILE:mpi_test>
               ENVIRONMENT ${two_nodes} EXPECTED_RANKS=4 EXPECTED_NODES=2)
endif()

wavebench_test_program(spawn SOURCES spawn_test.cpp LIBRARIES mpi_job_tests)
mpi_job_test(spawn COMMAND ${launcher} 1 $<TARGET_FILE:spawn_test>)
set_tests_properties(mpi.spawn PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")

foreach(library IN ITEMS faulty_mpi faulty_transfers planted_library slow_mpi start_watch)
  add_library(${library} MODULE ${library}.cpp)
  target_link_libraries(${library} PRIVATE MPI::MPI_CXX ${CMAKE_DL_LIBS})
  # It is loaded before the sanitizers' run-time library, which must be told to allow that.
  target_compile_options(${library} PRIVATE -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all)
endforeach()

# For the C programs that the sweep writes.
list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_flags)
list(GET MPI_CXX_LIBRARIES 0 mpi_library)
cmake_path(GET mpi_library PARENT_PATH mpi_folder)
string(JOIN "' '" mpi_flags ${mpi_flags} ${MPI_CXX_LIBRARIES} "-Wl,-rpath,${mpi_folder}")

list(JOIN launcher "' '" launcher_words)
foreach(test IN ITEMS bench_mpi_test broken_launcher_test job_record_test launch_line_test launcher_test slurm_shell_test
                      links_test transfers_test transform_command_test validate_command_test
                      accept_test sweep_test whole_sweep_test)
  wavebench_python_test(
    mpi ${test}.py
    ENVIRONMENT ${environment} ASAN_OPTIONS=verify_asan_link_order=0 "LAUNCHER='${launcher_words}'"
                "TWO_NODES=${two_nodes}" "SANITIZED=${WAVEBENCH_SANITIZE}" "WAVEBENCH=$<TARGET_FILE:wavebench>"
                "BENCH_MPI=$<TARGET_FILE:bench_mpi>" "FAULTY_MPI_LIBRARY=$<TARGET_FILE:faulty_mpi>"
                "FAULTY_TRANSFERS_LIBRARY=$<TARGET_FILE:faulty_transfers>" "SLOW_MPI_LIBRARY=$<TARGET_FILE:slow_mpi>"
                "PLANTED_LIBRARY=$<TARGET_FILE:planted_library>" "MPI_FLAGS='${mpi_flags}'"
                "START_WATCH_LIBRARY=$<TARGET_FILE:start_watch>" "CMAKE=${CMAKE_COMMAND}")
  set_tests_properties(mpi.${test} PROPERTIES RUN_SERIAL ON)
endforeach()
# It forms no job, and spends much of its time waiting for a launcher that hangs.
set_tests_properties(mpi.broken_launcher_test PROPERTIES RUN_SERIAL OFF)

get_directory_property(launched_tests TESTS)
list(REMOVE_ITEM launched_tests mpi.no_launcher mpi.launcher_works)
set_tests_properties(mpi.launcher_works PROPERTIES FIXTURES_SETUP mpi_launcher)
set_tests_properties(${launched_tests} PROPERTIES FIXTURES_REQUIRED mpi_launcher)
