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
wasm_global ae_time_reported;  // The host's clock, when it last heard of the fuel.
wasm_global ae_time_trusted;   // For how long after that the fuel alone can tell the time.
}

namespace ae::wasm {

AE_IMPORT(spend) void host_spend(std::uint32_t micros);

namespace {

constexpr std::int64_t fuel_per_microsecond = 3000;
// What the engine does for us costs about as much as the instructions that would take as long.
constexpr std::int64_t fuel_per_clock_reading = 300;
constexpr std::int64_t fuel_per_bulk_operation = 60;

[[gnu::always_inline]] inline std::int64_t micros_owed() {
  return (ae_fuel_reported - ae_fuel) / fuel_per_microsecond;
}

// For the host to hear of.
[[gnu::always_inline]] inline std::uint32_t settle_fuel() {
  const std::int64_t owed = micros_owed();
  ae_fuel_reported -= owed * fuel_per_microsecond;
  return static_cast<std::uint32_t>(owed);
}

void report_fuel() {
  if (const std::uint32_t spent = settle_fuel(); spent > 0) host_spend(spent);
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

// Returns the microseconds that it has spent and not yet reported.
AE_EXPORT(turn) std::uint32_t turn(double now, std::uint32_t trusted_micros) {
  refuel();
  ae_time_reported = static_cast<std::int64_t>(now);
  ae_time_trusted = trusted_micros;
  group::turn(static_cast<micros>(ae_time_reported));
  return settle_fuel();
}

}  // namespace ae::wasm

namespace ae::group::port {

micros now() {
  ae_fuel -= wasm::fuel_per_clock_reading;
  if (const std::int64_t owed = wasm::micros_owed(); owed < ae_time_trusted) {
    return static_cast<micros>(ae_time_reported + owed);
  }
  wasm::report_fuel();
  ae_time_reported = static_cast<std::int64_t>(wasm::host_now());
  return static_cast<micros>(ae_time_reported);
}

void run_static_constructors() { __wasm_call_ctors(); }

void halt() {
  wasm::report_fuel();
  __builtin_trap();
}

}  // namespace ae::group::port
