# Each example is a project of its own, which tests/package builds against an installed copy. Here they are only
# compiled, so that the compiler's warnings and the linter cover them.
add_library(examples OBJECT custom_benchmark/running_sum.cpp custom_engine/my_engine.cpp
                            device_filter/device_filter.cpp mpi/squares.cpp transform/ridge.cpp)
target_link_libraries(examples PRIVATE installed_harness)
set_target_properties(examples PROPERTIES UNITY_BUILD OFF)
