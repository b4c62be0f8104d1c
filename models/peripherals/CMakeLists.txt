pqvp_add_library(peripherals
  SOURCES clint.cpp finisher.cpp plic.cpp uart.cpp
  PUBLIC pqvp::tlm)
