// From reset to C++.

#include <array>

#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/kernel/main.hpp"
#include "cpu/cortex_m/kernel/switch.hpp"
#include "cpu/cortex_m/program.hpp"

namespace ae::cortex_m {
namespace {

void enable_floating_point() {
  constexpr std::uintptr_t coprocessor_access = 0xE000'ED88;
  constexpr std::uint32_t full_access_to_fpu = 0xFU << 20U;
  constexpr std::uintptr_t context_control = 0xE000'EF34;
  // Not lazily: the CPU would later save registers to the stack of a group whose turn has ended.
  constexpr std::uint32_t save_on_exception = 1U << 31U;
  reg(coprocessor_access) = full_access_to_fpu;
  reg(context_control) = save_on_exception;
  barrier();
}

// As wasm does, so that a service fails on a board where it fails in the simulator.
void trap_division_by_zero() {
  constexpr std::uintptr_t configuration = 0xE000'ED14;
  constexpr std::uint32_t division_traps = 1U << 4U;
  reg(configuration) = reg(configuration) | division_traps;
}

// Ticks as slowly as it can, only to catch a group that never yields.
void start_system_tick() {
  constexpr std::uintptr_t control = 0xE000'E010;
  constexpr std::uintptr_t reload = 0xE000'E014;
  constexpr std::uintptr_t current = 0xE000'E018;
  constexpr std::uint32_t interrupting_on_cpu_clock = 0b111;
  reg(reload) = 0xFF'FFFF;
  reg(current) = 0;
  reg(control) = interrupting_on_cpu_clock;
}

}  // namespace

extern "C" [[noreturn]] void ae_start() {
  constexpr std::uintptr_t vector_table_offset = 0xE000'ED08;
  reg(vector_table_offset) = address_of(ae_flash_start);
  enable_floating_point();
  trap_division_by_zero();
  load_static_data();
  start_system_tick();
  run_node();
}

// A micro:bit v2 refuses an image that has no handlers for the three kinds of fault.
struct core_vectors {
  void* stack_top = ae_stack_top;
  handler reset = ae_start;
  handler non_maskable = reset_system;
  handler hard_fault = on_fault;
  handler memory_fault = on_fault;
  handler bus_fault = on_fault;
  handler usage_fault = on_fault;
  std::array<handler, 4> reserved = {};
  handler supervisor_call = on_supervisor_call;
  std::array<handler, 3> unused = {};
  handler system_tick = on_system_tick;
};

[[gnu::used, gnu::section(".head.0")]] constexpr core_vectors vectors;

}  // namespace ae::cortex_m
