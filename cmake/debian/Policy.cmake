# CPack runs this on the staged files, to add what Debian's policy asks of a package.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(add_documents share package)
  set(signature "${CPACK_PACKAGE_CONTACT}")
  if(NOT signature MATCHES "<")
    # The format needs the brackets even without an address.
    string(APPEND signature " <>")
  endif()
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE "${share}/doc/${package}/changelog"
       "pqvp (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
       "  * Release ${CPACK_PACKAGE_VERSION}. The Git history lists its changes.\n\n"
       " -- ${signature}  ${date}\n")
  run(gzip -9n "${share}/doc/${package}/changelog")
  file(COPY "${CMAKE_CURRENT_LIST_DIR}/copyright" DESTINATION "${share}/doc/${package}")
endfunction()

set(program "${CPACK_TEMPORARY_DIRECTORY}/program/usr/share")
add_documents("${program}" pqvp)
add_documents("${CPACK_TEMPORARY_DIRECTORY}/library/usr/share" pqvp-dev)

# Code of these is compiled or linked in, so their notices go with it.
file(MAKE_DIRECTORY "${program}/doc/pqvp/licenses" "${program}/lintian/overrides")
foreach(package IN ITEMS libasmjit-dev libprotozero-dev nlohmann-json3-dev picolibc-riscv64-unknown-elf)
  file(COPY_FILE "/usr/share/doc/${package}/copyright" "${program}/doc/pqvp/licenses/${package}")
endforeach()
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${program}/lintian/overrides/pqvp")

run(gzip -9n "${program}/man/man1/pqvp.1")
file(CREATE_LINK pqvp.1.gz "${program}/man/man1/pqvp-sbatch.1.gz" SYMBOLIC)

# The builder's umask must not decide who can read the files.
run(chmod -R u+w,go-w,a+rX "${CPACK_TEMPORARY_DIRECTORY}")
