find_package(hwy CONFIG REQUIRED)

pqvp_add_library(crossbar
  SOURCES admission.cpp algorithm.cpp area.cpp config.cpp cost.cpp crossbar_engine.cpp figures.cpp kernels.cpp
          layout.cpp plane.cpp readout.cpp reporter.cpp tile.cpp
  PUBLIC pqvp::ring
  PRIVATE Boost::headers hwy::hwy)
# Highway includes this file once for each instruction set.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
