// The part of `board_port` that gives groups the CPU.

#include <utility>

#include "cpu/cortex_m/kernel/board_port.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "cpu/cortex_m/kernel/mpu.hpp"
#include "cpu/cortex_m/program.hpp"

namespace ae::cortex_m {

micros board_port::now() { return chip::now(); }

bool board_port::run_group(std::uint32_t group) {
  group_state& state = groups_[group];
  if (state.turn.stands_back(short_work_, chip::now)) return true;
  return state.turn.is_preempted() ? resume(group, now()) : begin(group, state.header().turn);
}

bool board_port::begin(std::uint32_t group, group_entry entry) {
  group_state& state = groups_[group];
  exception_frame* frame = static_cast<exception_frame*>(state.header().stack_top) - 1;
  if (!owns(group, address_of(frame), sizeof *frame)) return false;
  const micros began = now();
  state.registers.begin(entry, state.row->memory, began, *frame);
  return resume(group, began);
}

bool board_port::resume(std::uint32_t group, micros began) {
  group_state& state = groups_[group];
  protect(group);
  const group_exit exit = run_slice(state.registers, *this);
  if (exit.how != ending::preempted) {
    end_turn(group);
    note_short_work();
    last_cause_ = exit.cause;
    return exit.how == ending::called && state.registers.frame->call() == kernel_call::yield;
  }
  last_cause_ = fault::stuck;
  return state.turn.preempt(began, now(), state.row->watchdog_ms);
}

void board_port::protect(std::uint32_t group) {
  if (std::exchange(in_mpu_, group) == group) return;
  mpu::loader regions;
  for (const loan& each : loans_) {
    if (each.is_readable_by(group)) regions.add(mpu::read_only(each.address, each.size));
  }
  for (const kernel::region_row& row : groups_[group].regions) {
    regions.add({row.base, row.attributes});
  }
}

void board_port::end_turn(std::uint32_t group) {
  groups_[group].turn.end();
  for (const loan& each : loans_) {
    if (each.at == loan::stage::answered) end_loans(each.bit);
  }
}

bool board_port::owns(std::uint32_t group, std::uintptr_t start, std::size_t size) const {
  const kernel::group_row& row = *groups_[group].row;
  // An address below the group wraps to a huge offset.
  const std::uintptr_t offset = start - row.ram_start;
  return offset <= row.memory && size <= row.memory - offset;
}

}  // namespace ae::cortex_m
