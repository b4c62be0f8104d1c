# Compiler options for all of the host's code.

# A fused multiply-add rounds once, so results would differ between compilers and between processors.
add_compile_options(-ffp-contract=off)

option(PQVP_SANITIZE "Build with ASan and UBSan, and build the fuzzers (Clang only)" OFF)
if(PQVP_SANITIZE)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "PQVP_SANITIZE needs Clang, for libFuzzer; scripts/sanitize sets such a build up")
  endif()
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -gline-tables-only
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # A recent kernel may load a position-independent program where Clang 14's ASan wants its heap.
  add_link_options(-fsanitize=address,undefined -no-pie -fuse-ld=lld)
endif()
