// Waiting in plain functions, on a stack of their own.

#ifndef AE_AMBIENCE_FIBER_HPP
#define AE_AMBIENCE_FIBER_HPP

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ambience/job.hpp"
#include "fiber/fiber.hpp"

namespace ae {

inline constexpr std::size_t default_fiber_stack = 4096;

// Runs a function that may use `ae::wait`. The task has its result, or `busy` if there is no
// memory for the stack.
template <std::invocable Function, class Returned = std::invoke_result_t<Function>,
          class Value = detail::owned<std::remove_cvref_t<Returned>>>
task<Value> fiber(Function function, std::size_t stack_bytes = default_fiber_stack) {
  result<Value> outcome = error::busy;
  auto body = [&] {
    if constexpr (std::is_void_v<Returned>) {
      function();
      outcome = {};
    } else if constexpr (std::is_void_v<Value>) {
      outcome = function();
    } else {
      outcome = detail::to_result<Value>(function());
    }
  };
  group::fiber running(stack_bytes, body);
  while (running.resume()) co_await detail::first_of(running.awaited());
  if constexpr (std::is_void_v<Value>) {
    co_await detail::end_with(outcome);
  } else {
    co_return std::move(outcome);
  }
}

// Blocks this fiber until the job ends, and gives its result. The rest of the group goes on.
template <job Work>
auto wait(Work&& work) -> detail::result_of<detail::started_as<Work>> {
  auto running = detail::start(std::forward<Work>(work));
  if (!group::fiber::block_until(detail::completion_of(running))) return error::timeout;
  return detail::take_result(running);
}

namespace detail {

// Calls a procedure, on a fiber if it is plain and its class has a `fiber_stack`.
template <class Method, class Service, class... Arguments>
decltype(auto) invoke_procedure(Service& self, Arguments... arguments) {
  if constexpr (requires { Service::fiber_stack; } &&
                !started<decltype(Method{}(self, arguments...))>) {
    const std::tuple<Service&, Arguments...> held(self, arguments...);
    return fiber([held] { return std::apply(Method{}, held); }, Service::fiber_stack);
  } else {
    return Method{}(self, arguments...);
  }
}

}  // namespace detail
}  // namespace ae

#endif
