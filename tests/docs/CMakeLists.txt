function(pqvp_add_docs_test name)
  add_test(NAME docs.${name} COMMAND "${PQVP_PYTEST}" -q -rs ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(docs.${name} PROPERTIES TIMEOUT 900
                       ENVIRONMENT "PQVP_PROGRAM=$<TARGET_FILE:pqvp>;PYTHONDONTWRITEBYTECODE=1")
endfunction()

pqvp_add_docs_test(commands test_commands.py)
pqvp_add_docs_test(links test_links.py)
pqvp_add_docs_test(reader test_reader.py)
