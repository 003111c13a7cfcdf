// CapVM, the stack machine that runs a token's constraints. It has no jumps, so a program takes
// fewer steps than it has bytes. docs/internals/protocols.md lists the instructions.

#ifndef AE_ACCESS_CAPVM_HPP
#define AE_ACCESS_CAPVM_HPP

#include "access/access.hpp"

namespace ae::access {

// Whether the program leaves just `true`. Anything unknown, mistyped or out of bounds ends it.
// `procedure` is the call's row in the description.
bool holds(byte_view program, const std::uint32_t* procedure, byte_view arguments,
           const circumstances& now);

}  // namespace ae::access

#endif
