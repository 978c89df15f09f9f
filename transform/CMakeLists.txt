find_package(nlohmann_json 3.10 REQUIRED)
find_package(PNG REQUIRED)

wavebench_library(
  transform
  SOURCES distributed_transform.cpp parallel_npy.cpp run_transform.cpp tile_dealer.cpp tile_grid.cpp
          transform_json.cpp transform_outputs.cpp transform_record.cpp transform_request.cpp picture/axis_ticks.cpp
          picture/colour_map.cpp picture/image.cpp picture/png_encoder.cpp picture/scalogram.cpp
          picture/scalogram_picture.cpp picture/stroke_font.cpp
  PUBLIC wavebench::io wavebench::mpi_primitives
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PNG::PNG)
target_compile_definitions(wavebench_transform PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")

# What users' programs link for the MPI primitives and the distributed transform.
add_library(wavebench::mpi ALIAS wavebench_transform)
