#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace pqvp::gdb {

/// A stream of bytes to and from one debugger. Nothing here throws.
class Transport {
 public:
  virtual ~Transport() = default;

  /// The bytes that have arrived, which can be none unless `wait` is set. Nothing once the debugger has gone.
  virtual std::optional<std::string> read(bool wait) = 0;
  virtual void write(std::string_view bytes) = 0;
  virtual void close() = 0;
  /// The TCP port that a debugger connects to, or 0.
  virtual std::uint16_t port() const { return 0; }
};

/// Listens on the loopback interface only, at `port`, or at a free one for 0. Throws InputError if it cannot.
/// The first read waits for the debugger to connect. A set `give_up` ends any wait.
std::unique_ptr<Transport> listen_on_loopback(std::uint16_t port, const std::atomic<bool>* give_up);

}  // namespace pqvp::gdb
