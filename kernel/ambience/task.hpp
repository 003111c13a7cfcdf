#ifndef AE_AMBIENCE_TASK_HPP
#define AE_AMBIENCE_TASK_HPP

#include <concepts>
#include <coroutine>
#include <type_traits>
#include <utility>

#include "ambience/awaiter.hpp"
#include "ambience/ownership.hpp"
#include "ambience/result.hpp"

namespace ae {
namespace detail {

template <class T>
struct returns {
  result<owned<T>> outcome = error::failed;

  // A copy of a class would take room in the coroutine's frame. A number may be volatile.
  using lvalue = std::conditional_t<std::is_scalar_v<T>, T, const T&>;

  void return_value(lvalue value) { outcome = to_result<owned<T>>(value); }
  void return_value(T&& value)
    requires(!std::is_scalar_v<T>)
  {
    outcome = to_result<owned<T>>(std::move(value));
  }
  // Templates, so that `co_return {...}` means a T.
  void return_value(std::same_as<error> auto reason) { outcome = reason; }
  template <class U>
  void return_value(result<U> other)
    requires std::convertible_to<U, T> || std::same_as<owned<U>, owned<T>>
  {
    outcome = to_result<owned<T>>(std::move(other));
  }
};

template <>
struct returns<void> {
  result<void> outcome;

  static void return_void() {}
};

}  // namespace detail

// A coroutine. It starts when it is called, `co_await` gives its result, and destroying it before
// then stops it where it waits.
template <class T = void>
class [[nodiscard("a task stops when it is destroyed: co_await it")]] task {
 public:
  using result_type = result<detail::owned<T>>;

  struct promise_type : detail::returns<T>, group::completion {
    task get_return_object() { return task(handle::from_promise(*this)); }
    static std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept {
      group::runtime::get().tasks().complete(*this);
      return {};
    }
    static void unhandled_exception() {}
  };

  task(task&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
  task& operator=(task other) noexcept {
    std::swap(coroutine_, other.coroutine_);
    return *this;
  }
  ~task() {
    if (coroutine_) coroutine_.destroy();
  }

  detail::awaiter<task> operator co_await() { return detail::awaiter<task>(*this); }

 private:
  friend detail::awaiter<task>;
  using handle = std::coroutine_handle<promise_type>;

  explicit task(handle coroutine) : coroutine_(coroutine) {}

  group::completion* completion() { return coroutine_ ? &coroutine_.promise() : nullptr; }
  result_type take() {
    if (!coroutine_) return error::timeout;  // It was cancelled.
    return std::exchange(coroutine_.promise().outcome, error::failed);
  }

  handle coroutine_;
};

}  // namespace ae

#endif
