find_package(nlohmann_json 3.10 REQUIRED)

add_custom_command(
  OUTPUT assets.cpp
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/assets.cpp" -P
          "${CMAKE_CURRENT_SOURCE_DIR}/EmbedAssets.cmake"
  DEPENDS EmbedAssets.cmake assets.cpp.in assets/page.html assets/page.css assets/page.js
  VERBATIM)

wavebench_library(
  page
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
          axis_scale.cpp
          case_name.cpp
          case_sections.cpp
          chart_marks.cpp
          chart_table.cpp
          check_sections.cpp
          comparison_section.cpp
          contests.cpp
          document.cpp
          doubts.cpp
          engine_sections.cpp
          figures.cpp
          gpu_section.cpp
          html.cpp
          html_page.cpp
          html_plot.cpp
          html_row_chart.cpp
          html_table.cpp
          markdown_page.cpp
          mpi_charts.cpp
          mpi_sections.cpp
          report.cpp
          run.cpp
          sweep_section.cpp
          trend_section.cpp
          validation_file.cpp
          winner_sections.cpp
  PUBLIC wavebench::report
  PRIVATE nlohmann_json::nlohmann_json)
# Optimising this code takes far longer than running it. Not -O0: the linker may give the whole program
# these files' copies of inline functions, such as the JSON parser's.
target_compile_options(wavebench_page PRIVATE -O1)
