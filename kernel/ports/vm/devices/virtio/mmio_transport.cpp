// Virtio over memory-mapped registers, in both versions: section 4.2 of the specification.

#include <charconv>

#include "ports/vm/devices/virtio/transports.hpp"
#include "ports/vm/kernel/paging.hpp"

namespace ae::vm::virtio {
namespace {

enum mmio_register : std::uint16_t {
  magic = 0x00,
  version = 0x04,
  device_id = 0x08,
  device_features = 0x10,
  device_features_half = 0x14,
  driver_features = 0x20,
  driver_features_half = 0x24,
  legacy_page_size = 0x28,
  queue_select = 0x30,
  queue_size_limit = 0x34,
  queue_size = 0x38,
  legacy_queue_alignment = 0x3c,
  legacy_queue_page = 0x40,
  queue_ready = 0x44,
  queue_notify = 0x50,
  interrupt_status = 0x60,
  interrupt_acknowledge = 0x64,
  device_status = 0x70,
  queue_descriptors = 0x80,
  queue_driver_area = 0x90,
  queue_device_area = 0xa0,
  device_settings = 0x100,
};

constexpr std::uintptr_t slot_size = 512;

class mmio_device final : public device {
 public:
  mmio_device(std::uintptr_t base, const place& where) : device(where), base_(base) {}

  void on_interrupt() override { at(interrupt_acknowledge) = at(interrupt_status) & 3U; }

 private:
  std::uint8_t status() override { return at(device_status); }
  void set_status(std::uint8_t bits) override { at(device_status) = bits; }

  std::uint32_t offered_features(std::uint32_t half) override {
    at(device_features_half) = half;
    return at(device_features);
  }

  void accept_features(std::uint32_t half, std::uint32_t bits) override {
    at(driver_features_half) = half;
    at(driver_features) = bits;
  }

  bool attach(std::uint16_t index, const queue& rings) override {
    at(queue_select) = index;
    if (at(queue_size_limit) < rings.size()) return false;
    at(queue_size) = rings.size();
    if (is_legacy()) {
      at(legacy_page_size) = page_size;
      at(legacy_queue_alignment) = queue::alignment;
      at(legacy_queue_page) = rings.descriptors() / page_size;
    } else {
      write_address(base_ + queue_descriptors, rings.descriptors());
      write_address(base_ + queue_driver_area, rings.driver_area());
      write_address(base_ + queue_device_area, rings.device_area());
      at(queue_ready) = 1;
    }
    return true;
  }

  void notify(std::uint16_t index) override { at(queue_notify) = index; }

  volatile std::uint32_t& at(mmio_register which) const { return device_register(base_ + which); }

  std::uintptr_t base_;
};

bool is_slot(std::uintptr_t base) {
  constexpr std::uint32_t virt = 0x7472'6976;
  return base >= page_size && base <= kernel_space_end - slot_size && base % 4 == 0 &&
         device_register(base + magic) == virt;
}

void add_if_filled(device_list& found, std::uintptr_t base, unsigned line) {
  if (!is_slot(base)) return;
  const std::uint32_t its_version = device_register(base + version);
  const std::uint32_t type = device_register(base + device_id);
  if (type == 0 || (its_version != 1 && its_version != 2)) return;
  found.push_back(new mmio_device(base, {type, line, base + device_settings, its_version == 1}));
}

// The number after `mark`, or 0.
std::uint32_t number_after(std::string_view word, std::string_view mark, int base) {
  const std::size_t at = word.find(mark);
  std::uint32_t number = 0;
  if (at == std::string_view::npos) return number;
  std::from_chars(word.data() + at + mark.size(), word.data() + word.size(), number, base);
  return number;
}

}  // namespace

device_list find_named_on_mmio(std::string_view command_line) {
  constexpr std::string_view key = "virtio_mmio.device=";
  device_list found;
  for (std::size_t at = command_line.find(key); at != std::string_view::npos;
       at = command_line.find(key, at + 1)) {
    const std::string_view word = command_line.substr(at, command_line.find(' ', at) - at);
    add_if_filled(found, number_after(word, "@0x", 16), number_after(word, ":", 10));
  }
  return found;
}

device_list find_in_microvm_slots() {
  constexpr std::uintptr_t first_slot = 0xfeb0'0000;
  // It has 24 on a second I/O APIC, or else 8 at the end of the first.
  const bool has_many = is_slot(first_slot + (8 * slot_size));
  device_list found;
  for (unsigned slot = 0; slot < (has_many ? 24 : 8); ++slot) {
    add_if_filled(found, first_slot + (slot * slot_size), (has_many ? 24 : 16) + slot);
  }
  return found;
}

}  // namespace ae::vm::virtio
