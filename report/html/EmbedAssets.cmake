# Run as a script: writes OUTPUT, a source file that holds the page's template, style and script.

foreach(kind IN ITEMS html css js)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/assets/page.${kind}" ${kind})
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/assets.cpp.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
