add_custom_command(
  OUTPUT assets.cpp
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/assets.cpp" -P
          "${CMAKE_CURRENT_SOURCE_DIR}/html/EmbedAssets.cmake"
  DEPENDS html/EmbedAssets.cmake html/assets.cpp.in html/assets/page.html html/assets/page.css html/assets/page.js
  VERBATIM)

wavebench_library(
  report
  SOURCES chart_table.cpp contests.cpp doubts.cpp figures.cpp markdown_page.cpp report.cpp run.cpp
          html/axis_scale.cpp html/chart_marks.cpp html/html.cpp html/html_page.cpp html/html_plot.cpp
          html/html_row_chart.cpp html/html_table.cpp sections/case_sections.cpp sections/check_sections.cpp
          sections/comparison_section.cpp sections/cpu_roofline_section.cpp
          sections/engine_sections.cpp sections/gpu_section.cpp
          sections/mpi_charts.cpp sections/mpi_sections.cpp sections/sweep_section.cpp sections/trend_section.cpp
          sections/history_answer.cpp sections/kernels_section.cpp sections/roofline_section.cpp
          html/html_matrix.cpp sections/links_section.cpp
          sections/acceptance_sections.cpp
          sections/tuning_section.cpp sections/winner_sections.cpp "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
  PUBLIC wavebench::compare)
