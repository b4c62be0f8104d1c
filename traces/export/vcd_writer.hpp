#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/units.hpp"
#include "traces/export/output_file.hpp"

namespace pqvp::traces {

/// Writes the declarations of a value change dump, and then its changes in the order of time.
class VcdWriter {
 public:
  explicit VcdWriter(OutputFile& file) : file_(file) {}

  void open_scope(std::string_view name);
  void close_scope();
  std::size_t declare(std::string_view name, bool is_real);

  void set(Picoseconds time, std::size_t signal, double value);
  /// A wire is high while more of its spans have begun than ended.
  void add(Picoseconds time, std::size_t wire, int spans) { set(time, wire, signals_[wire].value + spans); }

  /// Writes what has changed at the present time, so that spans back to back leave no glitch.
  void settle();

 private:
  struct Signal {
    std::string code;
    bool is_real;
    double value = 0;
    double written = -1;
  };

  /// A Verilog identifier that is new in the scope.
  std::string identifier_for(std::string_view name);

  OutputFile& file_;
  std::vector<std::set<std::string>> taken_{1};
  std::vector<Signal> signals_;
  std::vector<std::size_t> touched_;
  Picoseconds now_;
};

}  // namespace pqvp::traces
