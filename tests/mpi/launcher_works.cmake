# Fails, and says why, unless COMMAND starts one job of 2 ranks. The tests that need a launcher then do not run.
execute_process(COMMAND ${COMMAND} TIMEOUT 60 RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 0 OR NOT output MATCHES "this job has 2 ranks")
  list(JOIN COMMAND " " words)
  message(
    FATAL_ERROR
      "This machine's MPI launcher cannot form a job of 2 ranks, so the tests that need one are not run. Install "
      "a working MPI, or configure with -DMPIEXEC_EXECUTABLE=PATH or -DWAVEBENCH_MPI=OFF.\n"
      "'${words}' ended with '${status}' and printed:\n${output}")
endif()
