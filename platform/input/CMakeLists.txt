pqvp_add_library(input
  SOURCES coefficient.cpp polynomial_file.cpp polynomial_header.cpp polynomial_list.cpp polynomial_row.cpp polynomial_table.cpp
          polynomial_text.cpp text_file.cpp
  PUBLIC pqvp::base
  PRIVATE Boost::headers)
