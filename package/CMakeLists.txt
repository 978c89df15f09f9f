# What `cmake --install` and CPack deliver: the programs, the public headers, and six shared libraries. Being
# shared, they spare their users the development packages of everything that wavebench is built from.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Whatever these declare must keep working in every later release, so the list stays short.
set(public_headers
    core/batch_engine.h
    core/engine.h
    core/error.h
    core/host_device.h
    core/mask_bank.h
    core/mask_recipes.h
    core/precision.h
    core/reduction.h
    core/registry.h
    core/rounding.h
    core/scales.h
    core/settings.h
    core/signal.h
    core/wavelet.h
    core/wavelet_formula.h
    engines/engines.h
    gpu/bank_generator.h
    gpu/device_bank.h
    gpu/device_buffer.h
    gpu/device_engine.h
    gpu/device_filter.h
    gpu/device_registry.h
    gpu/device_span.h
    gpu/kernel_code.h
    gpu/pipeline.h
    gpu/runtime.h)

# For other benchmark binaries. The umbrella header leaves these out, since they need wavebench::harness.
set(harness_headers bench/harness/case.h bench/harness/checked_calls.h bench/harness/program.h core/text.h
                    flags/command_line.h flags/suite.h results/result_file.h results/survey.h system/exit_status.h)
# The paths that users include them by.
list(APPEND harness_headers bench/case.h bench/checked_calls.h bench/program.h cli/command_line.h cli/suite.h
     report/result_file.h)

# For wavebench::mpi, with what they include.
set(mpi_headers
    mpi/communicator.h mpi/counter.h mpi/distributed_transform.h mpi/error.h mpi/job.h mpi/mutex.h mpi/parallel_npy.h
    mpi/placement.h mpi/polling_thread.h mpi/remote_integer.h mpi/shared_array.h mpi/transport.h mpi/worker_group.h
    core/buffer.h system/descriptor.h system/output_file.h system/unfinished_file.h transform/distributed_transform.h
    transform/parallel_npy.h transform/tile_dealer.h transform/tile_grid.h)

# For users' CUDA files. Of these they include only the first, and CUDA's own names, which gpu/host/cuda stands in for.
file(GLOB host_cuda_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gpu/host/cuda/*.h")
set(cuda_headers gpu/cuda_engine.h gpu/cuda/calls.h gpu/cuda/launch.cuh gpu/host/kernel_calls.h gpu/host/launch.h
                 gpu/host/module.h gpu/host/runtime_calls.h gpu/symbol_name.h ${host_cuda_headers})

# Installed headers name each other through wavebench/, so that they cannot collide with a user's own core/.
set(include_dir "${PROJECT_BINARY_DIR}/include")
foreach(header IN LISTS public_headers harness_headers mpi_headers cuda_headers)
  file(READ "${PROJECT_SOURCE_DIR}/${header}" text)
  string(REPLACE "#include \"" "#include \"wavebench/" text "${text}")
  file(CONFIGURE OUTPUT "${include_dir}/wavebench/${header}" CONTENT "@text@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${header}")
endforeach()
# More of CUDA's headers. Left to the toolkit's, they would clash with the ones above.
foreach(header IN ITEMS builtin_types.h cuda.h cuda_profiler_api.h device_atomic_functions.h device_functions.h
                        device_types.h driver_types.h vector_functions.h cooperative_groups/reduce.h)
  file(CONFIGURE OUTPUT "${include_dir}/wavebench/gpu/host/cuda/${header}"
       CONTENT "// What the host layer has of this header is in cuda_runtime.h or cooperative_groups.h.\n")
endforeach()
set(umbrella "// All of the interface of wavebench::wavebench.\n#pragma once\n\n")
foreach(header IN LISTS public_headers)
  string(APPEND umbrella "#include \"wavebench/${header}\"\n")
endforeach()
file(CONFIGURE OUTPUT "${include_dir}/wavebench/wavebench.h" CONTENT "@umbrella@" @ONLY)

# shared_library(NAME FILE_NAME SOURCE) defines the target installed_NAME, which is exported as wavebench::NAME.
function(shared_library name file_name source)
  add_library(installed_${name} SHARED "${source}")
  set_target_properties(
    installed_${name}
    PROPERTIES EXPORT_NAME ${name}
               OUTPUT_NAME ${file_name}
               VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
               INSTALL_RPATH "$ORIGIN"
               INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS installed_${name} EXPORT wavebench)
endfunction()

shared_library(wavebench wavebench "${PROJECT_SOURCE_DIR}/engines/engines.cpp")
target_compile_features(installed_wavebench PUBLIC cxx_std_20)
target_include_directories(installed_wavebench INTERFACE "$<BUILD_INTERFACE:${include_dir}>"
                                                         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# All of core and gpu, even what no built-in engine calls.
target_link_libraries(installed_wavebench PRIVATE $<TARGET_OBJECTS:wavebench_core> $<TARGET_OBJECTS:wavebench_gpu>
                                                  wavebench::engines)

# Its users may write "bench/program.h" as well as <wavebench/bench/program.h>.
shared_library(harness wavebench_harness $<TARGET_OBJECTS:wavebench_harness>)
target_include_directories(installed_harness INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/wavebench>")
target_link_libraries(installed_harness PUBLIC installed_wavebench PRIVATE $<TARGET_OBJECTS:wavebench_timing> wavebench::harness)

# Its headers do not include <mpi.h>, so its users need no MPI compiler.
shared_library(mpi wavebench_mpi $<TARGET_OBJECTS:wavebench_mpi_primitives>)
target_include_directories(installed_mpi INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/wavebench>")
target_link_libraries(installed_mpi PUBLIC installed_wavebench PRIVATE $<TARGET_OBJECTS:wavebench_transform> wavebench::transform)

# Each of these holds a main(). The shared libraries come first, and are kept although main() itself may not call
# them, so that no second copy of the engines or the harness is taken from the static libraries.
shared_library(bench_main wavebench_bench_main "${PROJECT_SOURCE_DIR}/bench/cpu/conv_main.cpp")
target_link_libraries(installed_bench_main PUBLIC installed_wavebench PRIVATE installed_harness wavebench::bench_main)
shared_library(bench_gpu_main wavebench_bench_gpu_main "${PROJECT_SOURCE_DIR}/bench/gpu/gpu_main.cpp")
target_link_libraries(installed_bench_gpu_main PUBLIC installed_wavebench PRIVATE installed_harness wavebench::gpu_cases
                                                     wavebench::chosen_shapes)
target_link_options(installed_bench_gpu_main PRIVATE LINKER:--no-as-needed)
shared_library(cli_main wavebench_cli_main "${PROJECT_SOURCE_DIR}/cli/main.cpp")
target_link_libraries(installed_cli_main PUBLIC installed_wavebench PRIVATE installed_harness wavebench::cli)
target_link_options(installed_cli_main PRIVATE LINKER:--no-as-needed)

foreach(program IN ITEMS wavebench bench_conv bench_gpu bench_mpi)
  if(TARGET ${program})
    # An MPI library outside the system's folders must still be found after installation.
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program})
  endif()
endforeach()

install(DIRECTORY "${include_dir}/wavebench" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/examples" TYPE DOC PATTERN build EXCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" TYPE DOC)
file(GLOB schemas CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/results/*schema.json")
install(FILES ${schemas} "${PROJECT_SOURCE_DIR}/results/reference.json" DESTINATION "${CMAKE_INSTALL_DOCDIR}/results")

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/wavebench")
install(EXPORT wavebench NAMESPACE wavebench:: FILE wavebench-targets.cmake DESTINATION "${config_dir}")
configure_package_config_file(wavebench-config.cmake.in wavebench-config.cmake INSTALL_DESTINATION "${config_dir}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wavebench-config.cmake" ../cmake/CudaEngine.cmake ../cmake/Nvcc.cmake
              ../cmake/compile-for-host ../cmake/link-host-module DESTINATION "${config_dir}")
write_basic_package_version_file(wavebench-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wavebench-config-version.cmake" DESTINATION "${config_dir}")

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "wavebench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "wavebench maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Times CPU and GPU convolution engines and MPI primitives, checks the output that it
timed, gates regressions and writes reports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The launcher of the MPI library that was linked, if that is one of the system's.
if(WAVEBENCH_HAS_MPI AND MPI_CXX_HEADER_DIR MATCHES "^/usr/(include|lib)/.*(mpich|openmpi)")
  string(REPLACE openmpi openmpi-bin CPACK_DEBIAN_PACKAGE_RECOMMENDS ${CMAKE_MATCH_2})
endif()
include(CPack)
