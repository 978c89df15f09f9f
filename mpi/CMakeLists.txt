find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

if(WAVEBENCH_MPI)
  # Only the C interface is used.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 COMPONENTS CXX)
endif()

if(WAVEBENCH_MPI AND MPI_CXX_FOUND)
  set(has_mpi ON)
  set(library MPI::MPI_CXX)
  set(library_sources
      native/collectives.cpp native/file.cpp native/handles.cpp native/integer_window.cpp
      native/native_transport.cpp native/queue_lock.cpp native/raw_probes.cpp native/segment.cpp
      native/tallies.cpp)
else()
  message(STATUS "Building without MPI: every job has one rank")
  set(has_mpi OFF)
  set(library "")
  set(library_sources no_library.cpp)
endif()
set(WAVEBENCH_HAS_MPI ${has_mpi} PARENT_SCOPE)

wavebench_library(
  mpi_primitives
  SOURCES checks/collective_trial.cpp checks/library_checks.cpp checks/probes.cpp communicator.cpp
          job.cpp job_record.cpp launch.cpp mutex.cpp placement.cpp polling_thread.cpp shared_array.cpp solo_transport.cpp
          watchdog.cpp tuning_variables.cpp worker_group.cpp ${library_sources}
  PUBLIC wavebench::system
  PRIVATE OpenMP::OpenMP_CXX Threads::Threads ${library})

# A program that also links this has jobs of one rank, and needs no MPI library. For that, what it replaces must
# not share an object file with the rest.
add_library(wavebench_without_mpi OBJECT EXCLUDE_FROM_ALL no_library.cpp)
target_link_libraries(wavebench_without_mpi PRIVATE wavebench::mpi_primitives)
target_link_options(wavebench_without_mpi INTERFACE LINKER:--as-needed)
get_target_property(sources wavebench_mpi_primitives SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP common)
set_source_files_properties(${library_sources} PROPERTIES UNITY_GROUP library)
set_target_properties(wavebench_mpi_primitives PROPERTIES UNITY_BUILD_MODE GROUP)

# For the few programs that call MPI themselves, to compare or to plant a fault.
add_library(wavebench_raw_mpi INTERFACE)
target_link_libraries(wavebench_raw_mpi INTERFACE wavebench::mpi_primitives ${library})

add_subdirectory(sweep)
