add_library(peers_bridge MODULE bridge.cpp)
set_target_properties(peers_bridge PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(peers_bridge PRIVATE wavebench::workloads wavebench::engines)
