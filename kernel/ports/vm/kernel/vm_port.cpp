#include "ports/vm/kernel/vm_port.hpp"

#include "ports/vm/devices/entropy.hpp"
#include "ports/vm/kernel/clock.hpp"
#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/image.hpp"
#include "ports/vm/kernel/interrupts.hpp"
#include "ports/vm/kernel/panic.hpp"

namespace ae::vm {
namespace {

bool is_yield(const trap& stopped) {
  return stopped.vector == vectors::kernel_call &&
         stopped.rdi == static_cast<std::uint64_t>(kernel_call::yield);
}

// Of a page fault.
bool is_fetch(const trap& stopped) { return (stopped.error & (1U << 4U)) != 0; }

fault cause_of_page_fault(const trap& stopped, std::uintptr_t address) {
  if (address < page_size) return fault::null_pointer;
  if (is_fetch(stopped)) return fault::wild_pointer;
  const bool is_near_stack_pointer = address - (stopped.rsp - page_size) <= 2 * page_size;
  return is_near_stack_pointer ? fault::stack_overflow : fault::wild_pointer;
}

// An address that no CPU could have gives no page fault, and a privileged instruction looks alike.
fault cause_of_exception(const trap& stopped) {
  if (stopped.vector == vectors::divide_error) return fault::divide_by_zero;
  const bool is_protection =
      stopped.vector == vectors::general_protection || stopped.vector == vectors::stack_fault;
  return is_protection && stopped.error == 0 ? fault::wild_pointer : fault::trap;
}

}  // namespace

vm_port::vm_port(const kernel::table& plan, machine_links& links, node_disk& disk)
    : plan_(plan),
      links_(links),
      disk_(disk),
      revoked_(plan, disk),
      groups_(std::make_unique<group_state[]>(plan.groups().size())) {}

micros vm_port::now() { return vm::now(); }

std::uint32_t vm_port::random() { return entropy::next_word(); }

void vm_port::reboot() { restart_machine(); }

void vm_port::send_frame(kernel::hop to, byte_view head, byte_view body) {
  links_.send_frame(to, head, body);
}

void vm_port::send_owner(byte_view head, byte_view body) { links_.send_owner(head, body); }

std::uintptr_t vm_port::start_group(std::uint32_t group) {
  group_state& state = groups_[group];
  const group_image& image = payload().group(group);
  state.turn_entry = 0;
  state.stack_top = group_ram_start + image.stack_size;
  state.memory = plan_.groups()[group].memory;
  state.cause = fault::out_of_memory;
  state.space = nullptr;  // First, so that its frames serve the next.
  state.space = std::make_unique<address_space>(image, state.memory);
  if (!state.space->is_whole()) return 0;
  bool is_alive = begin(group, group_code_start + image.entry);
  while (is_alive && is_mid_turn(group)) is_alive = resume(group);
  if (!is_alive || state.registers.rdx - group_code_start >= image.code_size) return 0;
  state.turn_entry = state.registers.rdx;
  return state.registers.rsi;
}

bool vm_port::run_group(std::uint32_t group) {
  group_state& state = groups_[group];
  if (state.turn.stands_back(short_work_, vm::now)) return true;
  if (state.turn.is_preempted()) return resume(group);
  return state.turn_entry != 0 && begin(group, state.turn_entry);
}

bool vm_port::run_slice(std::uint32_t group, auto enter) {
  group_state& state = groups_[group];
  const micros began = now();
  interrupt_by(began + slice);
  state.space->activate();
  trap* stopped = &enter();
  while (!is_yield(*stopped)) {
    // Serving may wait for a device, whose interrupt would take this trap's place.
    state.registers = *stopped;
    if (stopped->is_interrupt()) {
      serve_interrupt(stopped->vector);
      state.cause = fault::stuck;
      return state.turn.preempt(began, now(), plan_.groups()[group].watchdog_ms);
    }
    if (!serve(group, state.registers)) return false;
    interrupt_by(began + slice);
    state.space->activate();
    stopped = &resume_group(state.registers, state.fpu);
  }
  state.registers.rsi = stopped->rsi;
  state.registers.rdx = stopped->rdx;
  end_turn(group);
  note_short_work();
  return true;
}

bool vm_port::begin(std::uint32_t group, std::uintptr_t entry) {
  group_state& state = groups_[group];
  return run_slice(group, [&]() -> trap& {
    return begin_group(entry, state.stack_top, state.fpu, state.memory, the_clock);
  });
}

bool vm_port::resume(std::uint32_t group) {
  group_state& state = groups_[group];
  return run_slice(group, [&]() -> trap& { return resume_group(state.registers, state.fpu); });
}

bool vm_port::serve(std::uint32_t group, trap& stopped) {
  group_state& state = groups_[group];
  state.cause = cause_of_exception(stopped);
  if (stopped.vector == vectors::kernel_call) return serve_call(group, stopped);
  if (stopped.vector != vectors::page_fault) return false;
  const std::uintptr_t address = faulting_address();
  const bool is_own = state.space->is_ram(page_of(address)) && !is_fetch(stopped);
  state.cause = is_own ? fault::out_of_memory : cause_of_page_fault(stopped, address);
  return is_own && state.space->serve_fault(page_of(address));
}

crash_site vm_port::site_of_crash(std::uint32_t group) {
  const auto read = [&](std::uintptr_t from, auto& to) {
    return read_group(group, from, writable_bytes_of(to));
  };
  const trap& stopped = groups_[group].registers;
  crash_site site{.cause = groups_[group].cause};
  if (stopped.rip - group_code_start < payload().group(group).code_size) {
    site.add(stopped.rip);
  } else if (std::uintptr_t caller = 0; read(stopped.rsp, caller)) {
    site.add(caller - 1);  // A wild call has left nothing else.
  }
  site.add_frames(stopped.rbp, read);
  return site;
}

bool vm_port::read_group(std::uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) {
  address_space& space = *groups_[group].space;
  return space.is_ram(from, to.size()) && space.read(from, to);
}

bool vm_port::write_group(std::uint32_t group, std::uintptr_t to, byte_view from) {
  return groups_[group].space->write(to, from);
}

}  // namespace ae::vm
