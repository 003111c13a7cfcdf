// A group as a wasm instance. Wasm cannot be preempted, so services are compiled to burn one unit
// of fuel in each basic block. Fuel ends a turn that would never end, and moves virtual time.

#include "group/entry.hpp"
#include "libc/heap.hpp"
#include "ports/wasm/abi.hpp"

namespace ae::wasm {

AE_IMPORT(spend) void host_spend(std::uint32_t micros);

namespace {

constexpr std::uint32_t fuel_per_microsecond = 100;

std::uint64_t fuel_per_turn = 0;
std::uint64_t fuel = 0;      // Burnt in this turn.
std::uint64_t reported = 0;  // The part of it that the host has been told of.

void report_fuel() {
  const auto spent = static_cast<std::uint32_t>((fuel - reported) / fuel_per_microsecond);
  if (spent == 0) return;
  reported += std::uint64_t{spent} * fuel_per_microsecond;
  host_spend(spent);
}

}  // namespace

extern "C" void __sanitizer_cov_trace_pc() {
  if (++fuel > fuel_per_turn) fail(fault::stuck);
}

// `memory` counts from address 0, so it includes the stack and the static data.
AE_EXPORT(start) mailbox* start(std::uint32_t memory, std::uint32_t watchdog_ms) {
  fuel_per_turn = watchdog_ms * millisecond * fuel_per_microsecond;
  set_heap(end_of_static_data(), memory);
  return &group::start(memory);
}

AE_EXPORT(turn) void turn() {
  fuel -= reported;
  reported = 0;
  group::turn();
  report_fuel();
}

}  // namespace ae::wasm

namespace ae::group::port {

micros now() {
  wasm::report_fuel();
  return static_cast<micros>(wasm::host_now());
}

void run_static_constructors() { __wasm_call_ctors(); }

void halt() {
  wasm::report_fuel();
  __builtin_trap();
}

}  // namespace ae::group::port
