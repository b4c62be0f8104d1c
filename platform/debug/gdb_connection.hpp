#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "platform/debug/gdb_packet.hpp"
#include "platform/debug/gdb_transport.hpp"

namespace pqvp::gdb {

/// Exchanges packets with one debugger, and acknowledges them. Nothing here throws.
class Connection {
 public:
  explicit Connection(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  std::uint16_t port() const { return transport_->port(); }

  /// Waits for a packet. Nothing once the debugger has gone.
  std::optional<std::string> receive();
  void send(std::string_view body);
  /// Without waiting: whether the debugger has sent Ctrl-C, or has gone.
  bool wants_attention();
  void stop_acknowledging() { acknowledging_ = false; }
  void close() { transport_->close(); }

 private:
  /// False if the debugger has gone.
  bool read(bool wait);
  void handle(PacketReader::Event event);

  std::unique_ptr<Transport> transport_;
  PacketReader reader_;
  std::deque<std::string> packets_;
  std::string last_sent_;
  bool acknowledging_ = true;
  bool interrupted_ = false;
};

}  // namespace pqvp::gdb
