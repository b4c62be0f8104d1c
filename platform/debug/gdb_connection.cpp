#include "platform/debug/gdb_connection.hpp"

namespace pqvp::gdb {

std::optional<std::string> Connection::receive() {
  while (packets_.empty()) {
    if (!read(true)) return std::nullopt;
  }
  std::string packet = std::move(packets_.front());
  packets_.pop_front();
  return packet;
}

void Connection::send(std::string_view body) {
  last_sent_ = frame(body);
  transport_->write(last_sent_);
}

bool Connection::wants_attention() {
  const bool gone = !read(false);
  // A debugger sends no packet while the guest runs, so one that arrives now must not pile up.
  return std::exchange(interrupted_, false) || gone || !packets_.empty();
}

bool Connection::read(bool wait) {
  const std::optional<std::string> bytes = transport_->read(wait);
  if (!bytes) return false;
  for (const char byte : *bytes) handle(reader_.feed(byte));
  return true;
}

void Connection::handle(PacketReader::Event event) {
  using Event = PacketReader::Event;
  // A Ctrl-C that came before the latest packet was meant for an earlier run.
  if (event == Event::Interrupt || event == Event::Packet) interrupted_ = event == Event::Interrupt;
  if (event == Event::Packet) packets_.push_back(reader_.packet());
  if (!acknowledging_) return;
  if (event == Event::Packet || event == Event::Corrupt)
    transport_->write(event == Event::Packet ? "+" : "-");
  if (event == Event::Resend) transport_->write(last_sent_);
}

}  // namespace pqvp::gdb
