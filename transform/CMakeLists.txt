find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)

wavebench_library(
  transform
  SOURCES distributed_transform.cpp parallel_npy.cpp tile_dealer.cpp tile_grid.cpp tiled_transform.cpp
          transform_json.cpp transform_outputs.cpp transform_record.cpp picture/axis_ticks.cpp
          picture/colour_map.cpp picture/image.cpp picture/png_encoder.cpp picture/scalogram.cpp
          picture/scalogram_picture.cpp picture/stroke_font.cpp
  PUBLIC wavebench::io wavebench::mpi_primitives
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PNG::PNG OpenMP::OpenMP_CXX)
target_compile_definitions(wavebench_transform PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")

# What users' programs link for the MPI primitives and the distributed transform.
add_library(wavebench::mpi ALIAS wavebench_transform)
