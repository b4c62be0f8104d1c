#include "platform/debug/gdb_transport.hpp"

#include <poll.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "models/base/input_error.hpp"

namespace pqvp::gdb {
namespace {

using boost::asio::ip::tcp;

class TcpTransport final : public Transport {
 public:
  TcpTransport(std::uint16_t port, const std::atomic<bool>* give_up)
      : give_up_(give_up),
        acceptor_(context_, {boost::asio::ip::address_v4::loopback(), port}),
        port_(acceptor_.local_endpoint().port()) {}

  std::optional<std::string> read(bool wait) override {
    if (wait && acceptor_.is_open()) accept();
    if (!socket_.is_open()) return std::nullopt;
    if (wait && !wait_until_readable(socket_.native_handle())) return std::nullopt;
    if (!wait && !is_readable(socket_.native_handle(), 0)) return "";
    std::array<char, 4096> bytes{};
    boost::system::error_code error;
    const std::size_t length = socket_.read_some(boost::asio::buffer(bytes), error);
    if (!error) return std::string(bytes.data(), length);
    close();
    return std::nullopt;
  }

  void write(std::string_view bytes) override {
    boost::system::error_code error;
    boost::asio::write(socket_, boost::asio::buffer(bytes.data(), bytes.size()), error);
    if (error) close();
  }

  void close() override { socket_.close(ignored_); }
  std::uint16_t port() const override { return port_; }

 private:
  static bool is_readable(int descriptor, int milliseconds) {
    pollfd entry{descriptor, POLLIN, 0};
    return poll(&entry, 1, milliseconds) > 0;
  }

  /// Asio's blocking calls would sleep through a Ctrl-C at our own terminal.
  bool wait_until_readable(int descriptor) const {
    constexpr int kPatienceMilliseconds = 100;
    while (give_up_ == nullptr || !*give_up_) {
      if (is_readable(descriptor, kPatienceMilliseconds)) return true;
    }
    return false;
  }

  void accept() {
    if (wait_until_readable(acceptor_.native_handle())) acceptor_.accept(socket_, ignored_);
    acceptor_.close(ignored_);
    socket_.set_option(tcp::no_delay(true), ignored_);
  }

  const std::atomic<bool>* give_up_;
  boost::asio::io_context context_;
  tcp::acceptor acceptor_;
  tcp::socket socket_{context_};
  boost::system::error_code ignored_;
  std::uint16_t port_;
};

}  // namespace

std::unique_ptr<Transport> listen_on_loopback(std::uint16_t port, const std::atomic<bool>* give_up) {
  try {
    return std::make_unique<TcpTransport>(port, give_up);
  } catch (const boost::system::system_error& error) {
    throw InputError("--gdb: cannot listen on port {}: {}; 0 picks a free port", port,
                     error.code().message());
  }
}

}  // namespace pqvp::gdb
