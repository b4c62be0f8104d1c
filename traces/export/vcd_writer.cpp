#include "traces/export/vcd_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pqvp::traces {

void VcdWriter::open_scope(std::string_view name) {
  file_.write(fmt::format("$scope module {} $end\n", identifier_for(name)));
  taken_.emplace_back();
}

void VcdWriter::close_scope() {
  file_.write("$upscope $end\n");
  taken_.pop_back();
}

std::size_t VcdWriter::declare(std::string_view name, bool is_real) {
  std::string code;
  // Letters only, so that no code can be read as a keyword or a time.
  for (std::size_t rest = signals_.size() + 1; rest > 0; rest /= 26)
    code += static_cast<char>('A' + rest % 26);
  file_.write(
      fmt::format("$var {} {} {} $end\n", is_real ? "real 64" : "wire 1", code, identifier_for(name)));
  touched_.push_back(signals_.size());
  signals_.push_back({code, is_real});
  return signals_.size() - 1;
}

void VcdWriter::set(Picoseconds time, std::size_t signal, double value) {
  if (time != now_) settle();
  now_ = time;
  signals_[signal].value = value;
  touched_.push_back(signal);
}

void VcdWriter::settle() {
  std::string text;
  for (const std::size_t index : touched_) {
    Signal& signal = signals_[index];
    const double value = signal.is_real ? signal.value : std::min(signal.value, 1.0);
    if (signal.written == value) continue;
    signal.written = value;
    text += signal.is_real ? fmt::format("r{:.12g} {}\n", value, signal.code)
                           : (value == 0 ? '0' : '1') + signal.code + '\n';
  }
  touched_.clear();
  if (text.empty()) return;
  file_.write(now_.value == 0 ? "#0\n$dumpvars\n" + text + "$end\n"
                              : fmt::format("#{}\n{}", now_.value, text));
}

std::string VcdWriter::identifier_for(std::string_view name) {
  std::string plain = name.empty() || (name[0] >= '0' && name[0] <= '9') ? "_" : "";
  for (const char letter : name) {
    const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                      (letter >= '0' && letter <= '9');
    plain += kept ? letter : '_';
  }
  std::string identifier = plain;
  for (int copy = 2; !taken_.back().insert(identifier).second; ++copy) {
    identifier = fmt::format("{}_{}", plain, copy);
  }
  return identifier;
}

}  // namespace pqvp::traces
