// Wasm cannot change its call stack. Binaryen's Asyncify rewrites a group that has fibers, so that
// its functions can save their locals and return, and later find their way back. What C++ keeps in
// memory stays on the fiber's own stack meanwhile.

#include "fiber/port.hpp"

#define AE_ASYNCIFY(name) [[clang::import_module("asyncify"), clang::import_name(#name)]]

namespace ae::wasm {

// Where Asyncify keeps the locals. It traps if they do not fit.
struct saved_locals {
  std::uintptr_t next;
  std::uintptr_t end;
};

AE_ASYNCIFY(start_unwind) void start_unwind(saved_locals* to);
AE_ASYNCIFY(stop_unwind) void stop_unwind();
AE_ASYNCIFY(start_rewind) void start_rewind(saved_locals* from);
AE_ASYNCIFY(stop_rewind) void stop_rewind();

namespace {

bool is_rewinding = false;

[[gnu::always_inline]] inline std::uintptr_t stack_pointer() {
  std::uintptr_t address = 0;
  asm volatile(".globaltype __stack_pointer, i32\n global.get __stack_pointer\n local.set %0"
               : "=r"(address));
  return address;
}

[[gnu::always_inline]] inline void set_stack_pointer(std::uintptr_t address) {
  asm volatile(".globaltype __stack_pointer, i32\n local.get %0\n global.set __stack_pointer"
               :
               : "r"(address)
               : "memory");
}

// They go in the part of the stack that the waiting fiber does not use.
saved_locals* locals_of(const group::port::fiber_stack& stack) {
  return reinterpret_cast<saved_locals*>(stack.bottom);
}

}  // namespace
}  // namespace ae::wasm

void __cyg_profile_func_enter_bare() {
  if (ae::wasm::stack_pointer() >= ae_stack_limit) return;
  ae::wasm::set_stack_pointer(ae_stack_limit);
  ae_stack_overflowed();
}

namespace ae::group::port {

// `long double` is twice as wide as a board's, and so `%f` and `strtod` need 8 KiB.
const std::size_t fiber_stack_margin = std::size_t{10} * 1024;

// Asyncify leaves these two as they are, so they must not be inlined.

[[gnu::noinline]] void enter_fiber(fiber_stack& stack, void (*entry)()) {
  const std::uintptr_t outside = wasm::stack_pointer();
  wasm::is_rewinding = stack.inside != 0;
  wasm::set_stack_pointer(wasm::is_rewinding ? stack.inside : stack.top);
  stack.inside = 0;
  if (wasm::is_rewinding) wasm::start_rewind(wasm::locals_of(stack));
  entry();
  if (stack.inside != 0) wasm::stop_unwind();
  wasm::set_stack_pointer(outside);
}

[[gnu::noinline]] void leave_fiber(fiber_stack& stack) {
  if (wasm::is_rewinding) {
    wasm::is_rewinding = false;
    wasm::stop_rewind();
    return;
  }
  stack.inside = wasm::stack_pointer();
  wasm::saved_locals* const locals = wasm::locals_of(stack);
  *locals = {.next = stack.bottom + sizeof(*locals), .end = stack.inside};
  wasm::start_unwind(locals);
}

}  // namespace ae::group::port
