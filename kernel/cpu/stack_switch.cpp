#include "cpu/stack_switch.hpp"

namespace ae::group::port {

void enter_fiber(fiber_stack& stack, void (*entry)()) {
  if (stack.inside == 0) {
    start_on_stack(&stack.outside, stack.top, entry);
  } else {
    switch_stack(&stack.outside, stack.inside);
  }
}

void leave_fiber(fiber_stack& stack) { switch_stack(&stack.inside, stack.outside); }

}  // namespace ae::group::port
