// A group as a wasm instance. Wasm cannot be preempted, so the image builder's wasm-fuel.ts makes
// each instruction burn some fuel. Fuel ends a turn that would never end, and moves virtual
// time.

#include "group/entry.hpp"
#include "libc/heap.hpp"
#include "ports/wasm/abi.hpp"

// These are wasm globals, outside the memory, so that no wild pointer can refill the tank.
using wasm_global = std::int64_t [[clang::address_space(1)]];
extern "C" {
wasm_global ae_fuel;           // Left for this turn.
wasm_global ae_fuel_reported;  // The same, as far as the host knows.
wasm_global ae_fuel_per_turn;
}

namespace ae::wasm {

AE_IMPORT(spend) void host_spend(std::uint32_t micros);

namespace {

constexpr std::int64_t fuel_per_microsecond = 3000;
// What the engine does for us costs about as much as the instructions that would take as long.
constexpr std::int64_t fuel_per_host_call = 300;
constexpr std::int64_t fuel_per_bulk_operation = 60;

void report_fuel() {
  const std::int64_t spent = (ae_fuel_reported - ae_fuel) / fuel_per_microsecond;
  if (spent <= 0) return;
  ae_fuel_reported -= spent * fuel_per_microsecond;
  host_spend(static_cast<std::uint32_t>(spent));
}

// What has been burnt and not yet reported stays owed.
[[gnu::always_inline]] inline void refuel() {
  ae_fuel_reported += ae_fuel_per_turn - ae_fuel;
  ae_fuel = ae_fuel_per_turn;
}

}  // namespace

AE_EXPORT(out_of_fuel) void out_of_fuel() {
  ae_fuel = 0;
  refuel();  // Failing takes some too.
  fail(fault::stuck);
}

// Sees the size of each bulk copy or fill on its way to the instruction.
AE_EXPORT(burn_for_bytes) std::uint32_t burn_for_bytes(std::uint32_t size) {
  ae_fuel -= fuel_per_bulk_operation + size;
  return size;
}

// `memory` counts from address 0, so it includes the stack and the static data.
AE_EXPORT(start) mailbox* start(std::uint32_t memory, std::uint32_t watchdog_ms) {
  ae_fuel_per_turn = static_cast<std::int64_t>(watchdog_ms * millisecond) * fuel_per_microsecond;
  refuel();
  set_heap(end_of_static_data(), memory);
  return &group::start(memory);
}

AE_EXPORT(turn) void turn() {
  refuel();
  group::turn();
  report_fuel();
}

}  // namespace ae::wasm

namespace ae::group::port {

micros now() {
  ae_fuel -= wasm::fuel_per_host_call;
  wasm::report_fuel();
  return static_cast<micros>(wasm::host_now());
}

void run_static_constructors() { __wasm_call_ctors(); }

void halt() {
  wasm::report_fuel();
  __builtin_trap();
}

}  // namespace ae::group::port
