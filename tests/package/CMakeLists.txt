foreach(test IN ITEMS cuda_engine_test package_test)
  wavebench_python_test(
    package ${test}.py
    ENVIRONMENT "BUILD_DIR=${PROJECT_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}"
                "CXX=${CMAKE_CXX_COMPILER}" "HAS_CUDA=${WAVEBENCH_HAS_CUDA}"
                "MPIEXEC=$<$<BOOL:${WAVEBENCH_HAS_MPI}>:${MPIEXEC_EXECUTABLE}>")
  # These are the longest tests. Started late, one would still be running when the other cores have finished.
  set_tests_properties(package.${test} PROPERTIES COST 100)
  if(WAVEBENCH_SANITIZE)
    # A sanitized library can only be linked into sanitized programs, and is never packaged.
    set_tests_properties(package.${test} PROPERTIES DISABLED ON)
  endif()
endforeach()
