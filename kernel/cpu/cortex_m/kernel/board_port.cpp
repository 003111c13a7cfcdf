#include "cpu/cortex_m/kernel/board_port.hpp"

#include <bit>
#include <cstddef>
#include <cstring>

#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "cpu/cortex_m/kernel/image.hpp"
#include "cpu/cortex_m/program.hpp"
#include "node/revocation_slots.hpp"

namespace ae::cortex_m {

board_port::board_port(const kernel::table& plan, board_links& links)
    : plan_(plan), links_(links), groups_(std::make_unique<group_state[]>(plan.groups().size())) {
  group_state* next = groups_.get();
  for (const kernel::group_row& row : plan.groups()) {
    next++->row = &row;
    // RAM outlasts a reset, and may hold what the last image kept there.
    std::memset(reinterpret_cast<void*>(row.ram_start), 0, row.memory);
  }
  for (const kernel::region_row& row : plan.regions()) {
    std::span<const kernel::region_row>& its = groups_[row.group].regions;
    its = {&row - its.size(), its.size() + 1};
  }
}

std::uint32_t board_port::random() { return chip::random(); }

void board_port::reboot() {
  chip::console_flush();  // The reason is still on its way to the owner.
  reset_system();
}

std::span<const access::revocation> board_port::revoked() {
  return kernel::used_slots(plan_, image_end());
}

bool board_port::revoke(const access::revocation& id) {
  const std::uintptr_t slot = kernel::first_free_slot(revoked());
  const auto [low, high] = std::bit_cast<kernel::slot_words>(id);
  return slot != image_end() && chip::program_flash(slot, low) &&
         chip::program_flash(slot + sizeof low, high);
}

// A few long packets on a UART take longer than the watchdog allows, so each counts as progress.

void board_port::send_frame(kernel::hop to, byte_view head, byte_view body) {
  links_.send_frame(to, head, body);
  chip::feed_watchdog();
}

void board_port::send_owner(byte_view head, byte_view body) {
  links_.send_owner(head, body);
  chip::feed_watchdog();
}

std::uintptr_t board_port::start_group(std::uint32_t group) {
  bool is_alive = begin(group, groups_[group].header().start);
  while (is_alive && is_mid_turn(group)) is_alive = resume(group, now());
  return is_alive ? groups_[group].registers.frame->r1 : 0;
}

// What it has lent to calls that were sent stays, and its next life keeps clear of that.
void board_port::stop_group(std::uint32_t group) {
  end_turn(group);
  loans_.withdraw(group, UINT32_MAX);
}

crash_site board_port::site_of_crash(std::uint32_t group) {
  const auto read = [&](std::uintptr_t from, auto& to) {
    return read_group(group, from, writable_bytes_of(to));
  };
  const context& registers = groups_[group].registers;
  crash_site site{.cause = last_cause_};
  // A frame that did not fit the stack was not written.
  if (last_cause_ != fault::stack_overflow &&
      owns(group, address_of(registers.frame), sizeof(exception_frame))) {
    site.add(registers.frame->pc);
    // Neither a wild jump nor `memcpy` leaves a record of its caller.
    if (last_cause_ == fault::wild_pointer || last_cause_ == fault::null_pointer) {
      site.add((registers.frame->lr & ~1U) - 1);
    }
  }
  site.add_frames(registers.frame_pointer(), read);
  return site;
}

bool board_port::read_group(std::uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) {
  if (!owns(group, from, to.size())) return false;
  std::memcpy(to.data(), reinterpret_cast<const void*>(from), to.size());
  return true;
}

bool board_port::write_group(std::uint32_t group, std::uintptr_t to, byte_view from) {
  if (!owns(group, to, from.size())) return false;
  std::memcpy(reinterpret_cast<void*>(to), from.data(), from.size());
  return true;
}

mailbox* board_port::reach_mailbox(std::uint32_t group, std::uintptr_t address) {
  const bool is_sound = address % alignof(mailbox) == 0 && owns(group, address, sizeof(mailbox));
  return is_sound ? reinterpret_cast<mailbox*>(address) : nullptr;
}

}  // namespace ae::cortex_m
