if(has_mpi)
  set(sources buffers.cpp collective_cases.cpp elements.cpp file_cases.cpp known_bugs.cpp layouts.cpp message_cases.cpp
              mpich_bugs.cpp open_mpi_bugs.cpp
              neighbour_cases.cpp rank_loop.cpp reduction_cases.cpp reproducer.cpp script.cpp shape.cpp story.cpp
              team.cpp window_cases.cpp)
else()
  set(sources no_sweep.cpp)
endif()
wavebench_library(mpi_sweep SOURCES ${sources} PUBLIC wavebench::mpi_primitives PRIVATE ${library})
target_sources(wavebench_without_mpi PRIVATE no_sweep.cpp)

# Two units, so that two cores can compile them.
set(cases ${sources})
list(FILTER cases INCLUDE REGEX "_cases|layouts|reproducer|story")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP model)
set_source_files_properties(${cases} PROPERTIES UNITY_GROUP cases)
set_target_properties(wavebench_mpi_sweep PROPERTIES UNITY_BUILD_MODE GROUP)
