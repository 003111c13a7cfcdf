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

  bool await_ready() const { return group::runtime::get().tasks().take_step_past(completion()); }

  void await_suspend(std::coroutine_handle<> coroutine) {
    group::runtime::get().tasks().suspend(node_, coroutine, source_.completion());
  }

  auto await_resume() { return source_.take(); }

 private:
  Source& source_;
  group::waiter node_;
};

// For a call that is awaited as it is made. If that was direct, it has just read the clock.
template <class Source>
struct prompt_awaiter : awaiter<Source> {
  using awaiter<Source>::awaiter;

  bool await_ready() const {
    if (this->completion() != nullptr) return awaiter<Source>::await_ready();
    return group::runtime::get().tasks().count_step();
  }
};

// Leaves the result to be taken later, so that the waiting frame need not have room for it.
template <class Source>
struct end_of : awaiter<Source> {
  using awaiter<Source>::awaiter;

  static void await_resume() {}
};

// Null if it ended without waiting.
template <class Source>
group::completion* completion_of(Source& work) {
  return awaiter(work).completion();
}

template <class Source>
bool has_ended(Source& work) {
  return group::has_ended(completion_of(work));
}

template <class Source>
auto take_result(Source& work) {
  return awaiter(work).await_resume();
}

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
