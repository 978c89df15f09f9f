find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED cairo)

wavebench_library(
  transform
  SOURCES distributed_transform.cpp mask_warnings.cpp parallel_npy.cpp run_transform.cpp tile_dealer.cpp tile_grid.cpp
          time_scale.cpp transform_json.cpp transform_outputs.cpp transform_record.cpp transform_request.cpp
          picture/colour_map.cpp picture/image.cpp picture/scalogram.cpp picture/scalogram_picture.cpp
  PUBLIC wavebench::io wavebench::mpi_primitives
  PRIVATE wavebench::fft $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CAIRO_LINK_LIBRARIES})
target_include_directories(wavebench_transform SYSTEM PRIVATE ${CAIRO_INCLUDE_DIRS})
target_compile_definitions(wavebench_transform PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")

# What users' programs link for the MPI primitives and the distributed transform.
add_library(wavebench::mpi ALIAS wavebench_transform)
