#include "fiber/fiber.hpp"

#include <new>
#include <string_view>
#include <utility>

#include "base/fault.hpp"
#include "group/runtime.hpp"
#include "libc/heap.hpp"

std::uintptr_t ae_stack_limit = 0;

namespace ae::group {
namespace {

constexpr std::uintptr_t stack_alignment = 16;
// The same code needs more stack where pointers are wider.
constexpr std::size_t stack_scale = sizeof(void*) / 4;
constexpr micros long_ago = 1;

fiber* current_fiber = nullptr;

[[noreturn]] void fail_saying(std::string_view why, fault reason) {
  runtime::get().log(why);
  fail(reason);
}

}  // namespace

fiber::fiber(std::size_t stack_bytes, void* body, void (*run)(void*))
    : body_(body), run_(run), context_(runtime::get().tasks().current()) {
  if (stack_bytes > heap_size()) return;
  const std::size_t size = (stack_bytes * stack_scale) + port::fiber_stack_margin;
  memory_.reset(new (std::nothrow) std::uint8_t[size + stack_alignment]);
  if (!memory_) return;
  const auto address = reinterpret_cast<std::uintptr_t>(memory_.get());
  stack_.bottom = (address + stack_alignment - 1) & ~(stack_alignment - 1);
  stack_.top = (stack_.bottom + size) & ~(stack_alignment - 1);
  state_ = state::waiting;
}

fiber::~fiber() {
  if (state_ == state::running) fail_saying("a fiber cancelled itself", fault::aborted);
  is_cancelled_ = true;
  context_.deadline = long_ago;  // So it sends no more calls.
  resume();
}

bool fiber::resume() {
  if (state_ == state::ended) return false;
  scheduler& tasks = runtime::get().tasks();
  const context outer_context = tasks.enter(context_);
  fiber* const outer = std::exchange(current_fiber, this);
  const std::uintptr_t outer_limit =
      std::exchange(ae_stack_limit, stack_.bottom + port::fiber_stack_margin);
  tasks.set_on_fiber(true);
  state_ = state::running;
  port::enter_fiber(stack_, run_current);
  ae_stack_limit = outer_limit;
  current_fiber = outer;
  tasks.set_on_fiber(outer != nullptr);
  tasks.enter(outer_context);
  if (state_ == state::waiting) return true;
  state_ = state::ended;
  return false;
}

void fiber::run_current() { current_fiber->run_(current_fiber->body_); }

bool fiber::block_until(completion* end) {
  if (current_fiber == nullptr) {
    fail_saying("ae::wait needs a fiber: use ae::fiber, or give the class a public fiber_stack",
                fault::aborted);
  }
  fiber& self = *current_fiber;
  if (self.is_cancelled_) return false;
  self.awaited_ = end;
  self.state_ = state::waiting;
  port::leave_fiber(self.stack_);
  return !self.is_cancelled_;
}

}  // namespace ae::group

void ae_stack_overflowed() {
  ae::group::fail_saying("a fiber overflowed its stack", ae::fault::trap);
}
