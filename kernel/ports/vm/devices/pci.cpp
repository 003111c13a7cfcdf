#include "ports/vm/devices/pci.hpp"

#include <bitset>
#include <span>

#include "ports/vm/kernel/cpu.hpp"

namespace ae::vm::pci {
namespace {

constexpr std::uint16_t address_port = 0xcf8;
constexpr std::uint16_t data_port = 0xcfc;
constexpr std::uint16_t nobody = 0xffff;

constexpr unsigned command = 0x04;
constexpr unsigned header_type = 0x0e;
constexpr unsigned first_bar = 0x10;
constexpr unsigned secondary_bus = 0x19;
constexpr unsigned first_capability = 0x34;

constexpr std::uint16_t memory_and_mastering = 1U << 1U | 1U << 2U;
constexpr std::uint16_t no_interrupts = 1U << 10U;

void add_slot(std::vector<function>& found, unsigned bus, unsigned slot) {
  const function first(bus, slot, 0);
  if (first.vendor() == nobody) return;
  const unsigned count = (first.read(header_type) & 0x80U) != 0 ? 8 : 1;
  for (unsigned number = 0; number < count; ++number) {
    const function each(bus, slot, number);
    if (each.vendor() != nobody) found.push_back(each);
  }
}

}  // namespace

std::uint32_t function::read(unsigned offset) const {
  write_port(address_port, address_ | (offset & 0xfcU));
  return read_port<std::uint32_t>(data_port) >> (8 * (offset % 4));
}

void function::set_command(std::uint16_t bits) const {
  write_port(address_port, address_ | command);
  write_port(data_port, bits);
}

void function::enable() const {
  set_command((read(command) | memory_and_mastering) & ~no_interrupts);
}

void function::forbid_interrupts() const { set_command(read(command) | no_interrupts); }

std::vector<std::uint8_t> function::capabilities(std::uint8_t kind) const {
  constexpr int most = 48;  // No more fit, so a longer list is a loop.
  std::vector<std::uint8_t> found;
  std::uint8_t at = read(first_capability) & 0xfcU;
  for (int count = 0; at != 0 && count < most; ++count) {
    const std::uint32_t head = read(at);
    if ((head & 0xffU) == kind) found.push_back(at);
    at = (head >> 8U) & 0xfcU;
  }
  return found;
}

std::uintptr_t function::memory_of(unsigned bar) const {
  if (bar > 5) return 0;
  const std::uint32_t low = read(first_bar + (4 * bar));
  const bool is_ports = (low & 1U) != 0;
  const bool is_high = (low & 4U) != 0 && read(first_bar + (4 * bar) + 4) != 0;
  return is_ports || is_high ? 0 : low & ~15U;
}

bool is_present() {
  const std::uint16_t vendor = function(0, 0, 0).vendor();
  return vendor != nobody && vendor != 0;
}

std::vector<function> all_functions() {
  std::vector<function> found;
  std::bitset<256> is_reached = 1;  // A bridge leads to a bus of a higher number than its own.
  for (unsigned bus = 0; bus < is_reached.size(); ++bus) {
    if (!is_reached[bus]) continue;
    const std::size_t first = found.size();
    for (unsigned slot = 0; slot < 32; ++slot) add_slot(found, bus, slot);
    for (const function& each : std::span(found).subspan(first)) {
      each.forbid_interrupts();
      const bool is_bridge = (each.read(header_type) & 0x7fU) == 1;
      if (is_bridge) is_reached[each.read(secondary_bus) & 0xffU] = true;
    }
  }
  return found;
}

}  // namespace ae::vm::pci
