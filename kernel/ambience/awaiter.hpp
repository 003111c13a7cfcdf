#ifndef AE_AMBIENCE_AWAITER_HPP
#define AE_AMBIENCE_AWAITER_HPP

#include <coroutine>

#include "group/runtime.hpp"

namespace ae::detail {

// Waits for a task or a call, and then takes its result. Even one that has already ended yields
// now and then, so a loop of direct calls shares its node as a loop of remote ones does.
template <class Source>
class awaiter {
 public:
  explicit awaiter(Source& source) : source_(source) {}

  group::completion* completion() const { return source_.completion(); }

  bool has_ended() const { return completion() == nullptr || completion()->is_done; }

  bool await_ready() const { return has_ended() && group::runtime::get().tasks().take_step(); }

  void await_suspend(std::coroutine_handle<> coroutine) {
    group::runtime::get().tasks().suspend(node_, coroutine, source_.completion());
  }

  auto await_resume() { return source_.take(); }

 private:
  Source& source_;
  group::waiter node_;
};

// For a call that is awaited as it is made, which has just read the clock.
template <class Source>
struct prompt_awaiter : awaiter<Source> {
  using awaiter<Source>::awaiter;

  bool await_ready() const {
    return this->has_ended() && group::runtime::get().tasks().count_step();
  }
};

// A coroutine that nothing waits for. It frees itself when it ends.
struct detached {
  struct promise_type {
    static detached get_return_object() { return {}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() {}
  };
};

}  // namespace ae::detail

#endif
