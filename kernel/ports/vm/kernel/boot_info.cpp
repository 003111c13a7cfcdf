#include "ports/vm/kernel/boot_info.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "ports/vm/kernel/image.hpp"
#include "ports/vm/kernel/paging.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {
namespace {

// The same in both protocols.
struct memory_range {
  std::uint64_t start;
  std::uint64_t size;
  std::uint32_t type;
  std::uint32_t reserved;
};

// Xen's `hvm_start_info`, from version 1.
struct pvh_start {
  std::uint32_t magic, version, flags, module_count;
  std::uint64_t modules, command_line, acpi_root;
  const memory_range* ranges;
  std::uint32_t range_count;
};

struct multiboot_tag {
  enum : std::uint8_t { end = 0, command_line = 1, memory_map = 6 };

  std::uint32_t type;
  std::uint32_t size;
};

void note_range(boot_info& info, const memory_range& range) {
  constexpr std::uint32_t usable = 1;
  if (range.type != usable || address_of(&payload()) - range.start >= range.size) return;
  info.ram_end = page_of(std::min<std::uint64_t>(range.start + range.size, kernel_space_end));
}

void note_command_line(boot_info& info, std::uintptr_t address) {
  static std::array<char, 2048> kept;
  if (address == 0) return;
  const std::string_view line(reinterpret_cast<const char*>(address));
  info.command_line = {kept.data(), line.copy(kept.data(), kept.size())};
}

boot_info read_pvh(const pvh_start& start) {
  if (start.magic != 0x336e'c578 || start.version == 0) give_up("its loader gave no memory map");
  boot_info info;
  for (const auto& range : std::span(start.ranges, start.range_count)) note_range(info, range);
  note_command_line(info, start.command_line);
  return info;
}

boot_info read_multiboot(std::uintptr_t address) {
  boot_info info;
  for (std::uintptr_t at = address + 8;;) {
    const auto& tag = *reinterpret_cast<const multiboot_tag*>(at);
    const std::uintptr_t contents = at + sizeof tag;
    if (tag.type == multiboot_tag::end) return info;
    if (tag.type == multiboot_tag::command_line) note_command_line(info, contents);
    if (tag.type == multiboot_tag::memory_map) {
      const std::uint32_t stride = *reinterpret_cast<const std::uint32_t*>(contents);
      for (std::uintptr_t entry = contents + 8; entry < at + tag.size; entry += stride) {
        note_range(info, *reinterpret_cast<const memory_range*>(entry));
      }
    }
    at += wire::align_up(tag.size, 8);
  }
}

}  // namespace

boot_info read_boot_info(std::uintptr_t address, std::uint32_t eax) {
  constexpr std::uint32_t from_multiboot = 0x36d7'6289;
  if (eax == from_multiboot) return read_multiboot(address);
  return read_pvh(*reinterpret_cast<const pvh_start*>(address));
}

}  // namespace ae::vm
