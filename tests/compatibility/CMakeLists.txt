# Each folder pins what one release promised, and never changes afterwards (docs/compatibility.md).
file(GLOB releases CONFIGURE_DEPENDS release_*)
foreach(release IN LISTS releases)
  get_filename_component(name "${release}" NAME)
  add_test(NAME compatibility.${name}
           COMMAND "${CMAKE_COMMAND}" -E env "PQVP_PREFIX=${CMAKE_CURRENT_BINARY_DIR}/prefix"
                   "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" PYTHONDONTWRITEBYTECODE=1
                   "${PQVP_PYTEST}" -q "${release}")
  set_tests_properties(compatibility.${name} PROPERTIES TIMEOUT 900 FIXTURES_REQUIRED installation)
endforeach()

# A file left by an earlier installation could hide a rename.
add_test(NAME compatibility.uninstall COMMAND "${CMAKE_COMMAND}" -E rm -rf prefix)
add_test(NAME compatibility.install
         COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set_tests_properties(compatibility.uninstall compatibility.install PROPERTIES FIXTURES_SETUP installation)
set_tests_properties(compatibility.install PROPERTIES DEPENDS compatibility.uninstall)
