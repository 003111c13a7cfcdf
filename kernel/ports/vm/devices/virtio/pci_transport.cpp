// Virtio over PCI: section 4.1 of the specification, without its legacy interface.

#include <array>
#include <cstddef>

#include "ports/vm/devices/pci.hpp"
#include "ports/vm/devices/virtio/transports.hpp"
#include "ports/vm/kernel/paging.hpp"

namespace ae::vm::virtio {
namespace {

struct common_registers {
  std::uint32_t device_features_half, device_features;
  std::uint32_t driver_features_half, driver_features;
  std::uint16_t settings_vector, queue_count;
  std::uint8_t status, settings_generation;
  std::uint16_t queue_select, queue_size, queue_vector, queue_enable, queue_notify_offset;
  std::uint64_t queue_descriptors, queue_driver_area, queue_device_area;
};

// Where one of a device's structures is. It is empty if the kernel cannot reach it.
struct window {
  std::uintptr_t start = 0;
  std::size_t size = 0;
  std::uint32_t stride = 0;  // Between the queues' notices.
};

enum window_kind : std::uint8_t { common = 1, notices, causes, settings, kind_count };
using window_set = std::array<window, kind_count>;

class pci_device final : public device {
 public:
  pci_device(const window_set& windows, const place& where) : device(where), windows_(windows) {}

  // Reading it lowers the line.
  void on_interrupt() override {
    [[maybe_unused]] const std::uint8_t read =
        device_register<std::uint8_t>(windows_[causes].start);
  }

 private:
  std::uint8_t status() override { return registers().status; }
  void set_status(std::uint8_t bits) override { registers().status = bits; }

  std::uint32_t offered_features(std::uint32_t half) override {
    registers().device_features_half = half;
    return registers().device_features;
  }

  void accept_features(std::uint32_t half, std::uint32_t bits) override {
    registers().driver_features_half = half;
    registers().driver_features = bits;
  }

  bool attach(std::uint16_t index, const queue& rings) override {
    volatile common_registers& told = registers();
    told.queue_select = index;
    const std::size_t offset = std::size_t{told.queue_notify_offset} * windows_[notices].stride;
    if (told.queue_size < rings.size() || offset + sizeof index > windows_[notices].size) {
      return false;
    }
    doorbells_.push_back(windows_[notices].start + offset);
    told.queue_size = rings.size();
    const std::uintptr_t base = windows_[common].start;
    write_address(base + offsetof(common_registers, queue_descriptors), rings.descriptors());
    write_address(base + offsetof(common_registers, queue_driver_area), rings.driver_area());
    write_address(base + offsetof(common_registers, queue_device_area), rings.device_area());
    told.queue_enable = 1;
    return true;
  }

  void notify(std::uint16_t index) override {
    device_register<std::uint16_t>(doorbells_[index]) = index;
  }

  volatile common_registers& registers() const {
    return device_register<common_registers>(windows_[common].start);
  }

  window_set windows_;
  std::vector<std::uintptr_t> doorbells_;
};

window_set windows_of(const pci::function& function) {
  constexpr std::uint8_t vendor_specific = 9;
  window_set windows;
  for (const unsigned at : function.capabilities(vendor_specific)) {
    const std::uint8_t kind = function.read(at + 3);
    if (kind >= kind_count || windows[kind].size != 0) continue;
    const std::uintptr_t bar = function.memory_of(function.read(at + 4) & 0xffU);
    const window found{.start = bar + function.read(at + 8),
                       .size = function.read(at + 12),
                       .stride = kind == notices ? function.read(at + 16) : 0};
    if (bar != 0 && found.start + found.size <= kernel_space_end) windows[kind] = found;
  }
  return windows;
}

// 0 for one that is not virtio's.
std::uint32_t type_of(const pci::function& function) {
  if (function.vendor() != 0x1af4) return 0;
  const std::uint16_t id = function.device();
  if (id < 0x1000 || id > 0x107f) return 0;
  return id < 0x1040 ? function.subsystem() : id - 0x1040;
}

}  // namespace

device_list find_on_pci() {
  device_list found;
  for (const pci::function& each : pci::all_functions()) {
    const std::uint32_t type = type_of(each);
    if (type == 0) continue;
    const window_set windows = windows_of(each);
    const std::uint8_t line = each.interrupt_line();
    const bool is_usable = windows[common].size >= sizeof(common_registers) &&
                           windows[causes].size != 0 && line != UINT8_MAX;
    if (!is_usable) continue;
    each.enable();
    found.push_back(new pci_device(windows, {type, line, windows[settings].start, false}));
  }
  return found;
}

}  // namespace ae::vm::virtio
