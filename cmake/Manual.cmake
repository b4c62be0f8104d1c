# The program writes its own manual page whenever it is linked. Include this in the folder that defines it.
set(manual_folder "${PROJECT_BINARY_DIR}/share/man/man1")
file(MAKE_DIRECTORY "${manual_folder}")
add_custom_command(TARGET pqvp POST_BUILD COMMAND pqvp --manual > "${manual_folder}/pqvp.1"
                   BYPRODUCTS "${manual_folder}/pqvp.1" VERBATIM)
install(FILES "${manual_folder}/pqvp.1" DESTINATION share/man/man1)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/pqvp)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/pqvp)
