#include "models/base/register_bank.hpp"

#include <algorithm>
#include <stdexcept>

#include "models/base/kernel_time.hpp"
#include "models/base/payload.hpp"

namespace pqvp {
namespace {

std::uint64_t end_of(const Register& entry) { return entry.offset + entry.bytes * entry.count; }

bool ends_after(std::uint64_t address, const Register& entry) { return address < end_of(entry); }

Repeatable promise_of(const Register& entry, std::size_t index, unsigned lane, std::uint64_t value) {
  if (entry.value_at) return {kEndOfTime, &entry.value_at, 8 * lane};
  return {entry.steady_until ? entry.steady_until(index, value) : Picoseconds{}};
}

}  // namespace

RegisterBank::RegisterBank(const char* socket_name) : socket(socket_name) {
  socket.register_b_transport(this, &RegisterBank::b_transport);
  socket.register_transport_dbg(this, &RegisterBank::transport_dbg);
}

void RegisterBank::add(Register added) {
  const auto next = std::upper_bound(registers_.begin(), registers_.end(), added.offset, ends_after);
  if (next != registers_.end() && next->offset < end_of(added)) throw std::logic_error("registers overlap");
  registers_.insert(next, std::move(added));
}

const Register* RegisterBank::find(std::uint64_t address) const {
  const auto found = std::upper_bound(registers_.begin(), registers_.end(), address, ends_after);
  return found != registers_.end() && found->offset <= address ? &*found : nullptr;
}

unsigned RegisterBank::mapped_length(std::uint64_t address, unsigned length) const {
  std::uint64_t mapped = 0;
  while (mapped < length) {
    const Register* found = find(address + mapped);
    if (found == nullptr) return static_cast<unsigned>(mapped);
    mapped = end_of(*found) - address;
  }
  return length;
}

/// Moves the `length` data bytes from position `first` to or from the payload's address.
void RegisterBank::transfer(tlm::tlm_generic_payload& payload, unsigned first, unsigned length,
                            const Access& access) const {
  for (unsigned done = 0; done < length;) {
    const std::uint64_t address = payload.get_address() + done;
    const Register& target = *find(address);
    const std::size_t index = (address - target.offset) / target.bytes;
    const auto lane = static_cast<unsigned>((address - target.offset) % target.bytes);
    const unsigned bytes = std::min(target.bytes - lane, length - done);
    unsigned char* data = payload.get_data_ptr() + first + done;

    std::uint64_t mask = 0;
    for (unsigned i = 0; i < bytes; ++i) {
      if (access.debug || byte_enabled(payload, first + done + i))
        mask |= std::uint64_t{0xff} << 8 * (lane + i);
    }
    if (mask != 0 && payload.is_read()) {
      const std::uint64_t value = target.read ? target.read(index, access) : 0;
      for (unsigned i = 0; i < bytes; ++i)
        data[i] = merged(data[i], value >> 8 * (lane + i), mask >> 8 * (lane + i));
      if (access.origin != nullptr && !access.debug && bytes == payload.get_data_length())
        payload.get_extension<Origin>()->repeatable = promise_of(target, index, lane, value);
    } else if (mask != 0 && payload.is_write() && target.write) {
      std::uint64_t value = 0;
      for (unsigned i = 0; i < bytes; ++i) value |= std::uint64_t{data[i]} << 8 * (lane + i);
      target.write(index, value & mask, mask, access);
    }
    done += bytes;
  }
}

void RegisterBank::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const unsigned length = payload.get_data_length();
  const unsigned beat = address_span(payload);
  if (const auto status = check_form(payload); status != tlm::TLM_OK_RESPONSE) {
    return payload.set_response_status(status);
  }
  if (mapped_length(payload.get_address(), beat) < beat) {
    return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  const Access access{kernel_time() + to_picoseconds(delay), false, payload.get_extension<Origin>()};
  for (unsigned first = 0; first < length; first += beat)
    transfer(payload, first, std::min(beat, length - first), access);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  if (observer_) observer_(payload, access);
}

unsigned RegisterBank::transport_dbg(tlm::tlm_generic_payload& payload) {
  const unsigned length = mapped_length(payload.get_address(), payload.get_data_length());
  transfer(payload, 0, length, {kernel_time(), true, payload.get_extension<Origin>()});
  return length;
}

}  // namespace pqvp
