#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <functional>
#include <tlm>
#include <vector>

#include "models/base/origin.hpp"
#include "models/base/units.hpp"

namespace pqvp {

/// The circumstances of a register access.
struct Access {
  Picoseconds time;      ///< Kernel time plus the annotated delay.
  bool debug;            ///< A debug read must have no side effect.
  const Origin* origin;  ///< Null if the master gave none.
};

/// A little-endian register, or `count` of them side by side. A missing callback reads 0 or ignores the
/// write.
struct Register {
  using Read = std::function<std::uint64_t(std::size_t index, const Access&)>;
  /// `mask` has the bits that the access covers; the other bits of `value` are 0.
  using Write =
      std::function<void(std::size_t index, std::uint64_t value, std::uint64_t mask, const Access&)>;
  /// Asked after a read that gave `value`, for `Repeatable::until`. It makes polling cheap to simulate.
  using SteadyUntil = std::function<Picoseconds(std::size_t index, std::uint64_t value)>;

  std::uint64_t offset;
  unsigned bytes;  ///< 1, 2, 4 or 8.
  Read read;
  Write write;
  std::size_t count = 1;
  SteadyUntil steady_until = nullptr;
  Repeatable::ValueAt value_at = nullptr;  ///< Does the same for a register that changes with time alone.
};

/// `old` with the bits under `mask` taken from `value`.
template <typename Word>
constexpr Word merged(Word old, std::uint64_t value, std::uint64_t mask) {
  return static_cast<Word>((old & ~mask) | (value & mask));
}

/// Speaks the TLM-2.0 base protocol for a device, with byte enables, streaming and debug transport. An access
/// that touches a byte outside every register gets an address error and has no effect.
class RegisterBank {
 public:
  using Observer = std::function<void(const tlm::tlm_generic_payload&, const Access&)>;

  explicit RegisterBank(const char* socket_name = "socket");

  /// Throws std::logic_error if it overlaps another register.
  void add(Register added);
  /// `observer` is called once after each successful access that is not a debug access.
  void observe(Observer observer) { observer_ = std::move(observer); }

  tlm_utils::simple_target_socket<RegisterBank> socket;

 private:
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_dbg(tlm::tlm_generic_payload& payload);
  const Register* find(std::uint64_t address) const;
  /// How many of `length` bytes from `address` lie in registers without a gap.
  unsigned mapped_length(std::uint64_t address, unsigned length) const;
  void transfer(tlm::tlm_generic_payload& payload, unsigned first, unsigned length,
                const Access& access) const;

  std::vector<Register> registers_;  // Sorted by offset.
  Observer observer_;
};

}  // namespace pqvp
