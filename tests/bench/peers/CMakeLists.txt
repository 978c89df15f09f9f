set(environment "PYTHONPATH=${PROJECT_SOURCE_DIR}/bench" "WAVEBENCH_PEERS_BRIDGE=$<TARGET_FILE:peers_bridge>")
if(WAVEBENCH_SANITIZE)
  # Python is not built with ASan, whose runtime must load first and find the C++ one beside it. Python also
  # leaves memory for the system to free.
  set(runtimes libasan.so libstdc++.so)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set(runtimes libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so libstdc++.so)
  endif()
  set(preload "")
  foreach(runtime IN LISTS runtimes)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime} OUTPUT_VARIABLE path
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND preload "${path}:")
  endforeach()
  list(APPEND environment "LD_PRELOAD=${preload}" "ASAN_OPTIONS=detect_leaks=0")
endif()
wavebench_python_test(peers peers_test.py ENVIRONMENT ${environment})
