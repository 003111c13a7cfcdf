// The PC's PCI buses, as its firmware has set them up.

#ifndef AE_PORTS_VM_DEVICES_PCI_HPP
#define AE_PORTS_VM_DEVICES_PCI_HPP

#include <cstdint>
#include <vector>

namespace ae::vm::pci {

class function {
 public:
  function(unsigned bus, unsigned slot, unsigned number)
      : address_(1U << 31U | bus << 16U | slot << 11U | number << 8U) {}

  std::uint16_t vendor() const { return read(0x00); }
  std::uint16_t device() const { return read(0x02); }
  std::uint16_t subsystem() const { return read(0x2e); }
  std::uint8_t interrupt_line() const { return read(0x3c); }
  // Where each of its capabilities of that kind is, among its registers.
  std::vector<std::uint8_t> capabilities(std::uint8_t kind) const;
  // Where that BAR is in memory. 0 if it is nowhere, or is ports, or is above 4 GiB.
  std::uintptr_t memory_of(unsigned bar) const;

  // Lets it answer in memory, use memory and interrupt.
  void enable() const;
  void forbid_interrupts() const;

  // From `offset` to the end of the word that it is in.
  std::uint32_t read(unsigned offset) const;

 private:
  void set_command(std::uint16_t bits) const;

  std::uint32_t address_;
};

bool is_present();
// With its interrupts forbidden, as one that has no driver would hold a shared line up for ever.
std::vector<function> all_functions();

}  // namespace ae::vm::pci

#endif
