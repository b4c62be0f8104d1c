include(LinkGraph.cmake)
pqvp_write_link_graph("${CMAKE_CURRENT_BINARY_DIR}/links.tsv")

add_test(NAME dependencies COMMAND "${PQVP_PYTEST}" -q "${CMAKE_CURRENT_SOURCE_DIR}"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(dependencies PROPERTIES TIMEOUT 300
                     ENVIRONMENT "PQVP_LINK_GRAPH=${CMAKE_CURRENT_BINARY_DIR}/links.tsv;PYTHONDONTWRITEBYTECODE=1")
