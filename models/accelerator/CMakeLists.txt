pqvp_add_library(accelerator
  SOURCES buffer_guard.cpp descriptor_ring.cpp dma.cpp fault.cpp fault_injector.cpp job_queue.cpp ledger.cpp
          misuse_checker.cpp misuse_log.cpp register_file.cpp register_text.cpp request.cpp shell.cpp
          shell_config.cpp slots.cpp windows.cpp
  PUBLIC pqvp::ring pqvp::tlm)
