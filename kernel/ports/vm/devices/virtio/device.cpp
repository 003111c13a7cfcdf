#include "ports/vm/devices/virtio/device.hpp"

#include <algorithm>

#include "ports/vm/devices/pci.hpp"
#include "ports/vm/devices/virtio/transports.hpp"
#include "ports/vm/kernel/clock.hpp"
#include "ports/vm/kernel/frames.hpp"

namespace ae::vm::virtio {
namespace {

constexpr std::uint8_t has_driver = 1U | 2U;  // ACKNOWLEDGE and DRIVER
constexpr std::uint8_t driver_ok = 4;
constexpr std::uint8_t features_ok = 8;
constexpr std::uint8_t failed = 128;
constexpr std::uint32_t version_1 = 1;  // Of the high half.

}  // namespace

bool device::negotiate(std::uint32_t wanted, std::uint32_t needed) {
  if (agree_on(wanted, needed)) return true;
  abandon();
  return false;
}

bool device::agree_on(std::uint32_t wanted, std::uint32_t needed) {
  set_status(1);
  set_status(has_driver);
  features_ = offered_features(0) & (wanted | needed);
  if (!has(needed)) return false;
  accept_features(0, features_);
  if (is_legacy()) return true;
  if ((offered_features(1) & version_1) == 0) return false;
  accept_features(1, version_1);
  set_status(has_driver | features_ok);
  return (status() & features_ok) != 0;
}

std::unique_ptr<queue> device::open_queue(std::uint16_t index, std::uint16_t size) {
  const std::uintptr_t page = frames::allocate();
  auto opened = std::make_unique<queue>(page, size);
  if (page != 0 && attach(index, *opened)) return opened;
  abandon();
  frames::release(page);
  return nullptr;
}

void device::start() {
  listen(place_.line, trigger::level, *this);
  set_status(status() | driver_ok);
}

void device::reset() {
  set_status(0);
  const micros end = now() + second;
  while (status() != 0 && now() < end) __builtin_ia32_pause();
}

void device::abandon() {
  reset();
  set_status(failed);
}

void device::submit(std::uint16_t index, queue& to, std::uint16_t first,
                    std::initializer_list<queue::buffer> buffers) {
  to.offer(first, buffers);
  if (to.wants_notice()) notify(index);
}

std::optional<std::uint32_t> device::ask(queue& to, std::initializer_list<queue::buffer> buffers,
                                         micros patience) {
  if (to.is_offered(0)) return std::nullopt;  // It was given up on.
  submit(0, to, 0, buffers);
  // Counted in naps, so that a pause of the whole VM is not held against the device.
  constexpr micros nap = 100 * millisecond;
  for (micros waited = 0;;) {
    if (const std::optional<queue::completion> done = to.take()) return done->written;
    if (waited >= patience || to.is_broken()) break;
    const micros began = now();
    sleep_until(began + nap);
    waited += std::min(now() - began, nap);
  }
  abandon();
  return std::nullopt;
}

device_list find_devices(std::string_view command_line) {
  device_list found = find_named_on_mmio(command_line);
  // A PC has other devices where microvm has its slots.
  if (found.empty()) found = pci::is_present() ? find_on_pci() : find_in_microvm_slots();
  for (device* each : found) each->reset();
  return found;
}

}  // namespace ae::vm::virtio
