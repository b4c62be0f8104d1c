pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
find_package(Threads REQUIRED)

pqvp_add_library(debug
  SOURCES code_map.cpp gdb_connection.cpp gdb_packet.cpp gdb_stub.cpp gdb_target.cpp gdb_transport.cpp
          poll_tracker.cpp semihosting.cpp standard_input.cpp
  PUBLIC pqvp::cpu pqvp::elf
  PRIVATE pqvp::traces Boost::headers PkgConfig::libdw Threads::Threads)
