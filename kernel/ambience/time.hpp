#ifndef AE_AMBIENCE_TIME_HPP
#define AE_AMBIENCE_TIME_HPP

#include <chrono>
#include <coroutine>

#include "group/entry.hpp"
#include "group/runtime.hpp"

namespace ae {
namespace detail {

// Rounds up, and stops at 0 and at `never`, so that no duration wraps.
template <class Count, class Period>
constexpr micros to_micros(std::chrono::duration<Count, Period> length) {
  constexpr std::chrono::duration<float> longest = std::chrono::years(1000);
  if (!(length > length.zero())) return 0;
  if (std::chrono::duration<float>(length) > longest) return never;
  return static_cast<micros>(std::chrono::ceil<std::chrono::microseconds>(length).count());
}

class [[nodiscard("this does nothing unless you co_await it")]] sleep {
 public:
  explicit sleep(micros length) : length_(length) {}
  sleep(sleep&& other) noexcept : length_(other.length_) {}

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> coroutine) {
    group::runtime::get().tasks().sleep(node_, coroutine, length_);
  }
  static void await_resume() {}

 private:
  micros length_;
  group::sleeper node_;
};

}  // namespace detail

// The time since this node booted.
inline std::chrono::microseconds now() { return std::chrono::microseconds(group::port::now()); }

template <class Count, class Period>
detail::sleep sleep_for(std::chrono::duration<Count, Period> length) {
  return detail::sleep(detail::to_micros(length));
}

}  // namespace ae

#endif
