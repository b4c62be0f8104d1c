pqvp_add_library(base
  SOURCES parameters.cpp provenance.cpp quantity.cpp
  PUBLIC fmt::fmt)

pqvp_add_library(tlm
  SOURCES interrupt_driver.cpp register_bank.cpp
  PUBLIC pqvp::base SystemC::systemc)
target_compile_definitions(pqvp_tlm PUBLIC SC_INCLUDE_DYNAMIC_PROCESSES)
