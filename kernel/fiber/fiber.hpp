#ifndef AE_FIBER_FIBER_HPP
#define AE_FIBER_FIBER_HPP

#include <cstddef>
#include <cstdint>
#include <memory>

#include "fiber/port.hpp"
#include "group/scheduler.hpp"

namespace ae::group {

// A function that runs on its own stack, so that it can wait at any depth. A coroutine drives it.
class fiber {
 public:
  // `body` must outlive it.
  template <class Body>
  fiber(std::size_t stack_bytes, Body& body)
      : fiber(stack_bytes, &body, [](void* erased) { (*static_cast<Body*>(erased))(); }) {}
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;
  // With no exceptions to unwind its stack, one that still waits is run to its end, and all its
  // waits fail.
  ~fiber();

  // Runs it until it waits. False once it has ended, or if there was no memory to start it.
  bool resume();
  // Null if it only yields.
  completion* awaited() const { return awaited_; }

  // For the running fiber. False if that has been cancelled.
  static bool block_until(completion* end);

 private:
  enum class state : std::uint8_t { waiting, running, ended };

  fiber(std::size_t stack_bytes, void* body, void (*run)(void* body));
  static void run_current();

  void* body_;
  void (*run_)(void* body);
  std::unique_ptr<std::uint8_t[]> memory_;
  port::fiber_stack stack_;
  context context_;
  completion* awaited_ = nullptr;
  state state_ = state::ended;
  bool is_cancelled_ = false;
};

}  // namespace ae::group

#endif
