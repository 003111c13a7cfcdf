// Where a group's program meets its port.

#ifndef AE_GROUP_ENTRY_HPP
#define AE_GROUP_ENTRY_HPP

#include <cstdint>

#include "base/mailbox.hpp"
#include "base/time.hpp"

namespace ae::group {

// The port defines these, and `ae::fail` is defined here on top of them.
namespace port {

micros now();
void run_static_constructors();
// Ends the turn as a crash.
[[noreturn]] void halt();

}  // namespace port

// Sets the group up in `memory` bytes of RAM, once static data and the heap are ready. It runs
// none of the services' code, so it cannot crash.
mailbox& start(std::uint32_t memory);
// Does the work that is waiting, and returns.
void turn(micros now = port::now());

}  // namespace ae::group

#endif
