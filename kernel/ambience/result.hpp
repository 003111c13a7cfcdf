#ifndef AE_AMBIENCE_RESULT_HPP
#define AE_AMBIENCE_RESULT_HPP

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include "base/fault.hpp"
#include "base/status.hpp"

namespace ae {

template <class T = void>
class result;

namespace detail {

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<result<T>> = true;

}  // namespace detail

// A value, or the reason that there is none. Taking the value of a failure crashes the group.
template <class T>
class result {
  // It holds its value itself: an optional would add a word, and keep it out of registers.
  static constexpr bool is_plain = std::is_trivially_copyable_v<T> && std::copyable<T>;

 public:
  result(T value) : value_(std::move(value)) {}
  result(ae::error reason) : error_(reason == ae::error{} ? ae::error::failed : reason) {}

  template <class U>
    requires std::convertible_to<U, T> && (!std::is_arithmetic_v<T>) &&
             (!std::same_as<std::remove_cvref_t<U>, T>) &&
             (!detail::is_result<std::remove_cvref_t<U>>)
  result(U&& value) : value_(std::forward<U>(value)) {}

  result(const result&)
    requires is_plain
  = default;
  result& operator=(const result&)
    requires is_plain
  = default;
  ~result()
    requires is_plain
  = default;

  result(const result& other)
    requires(!is_plain) && std::is_copy_constructible_v<T>
      : error_(other.error_) {
    if (has_value()) std::construct_at(std::addressof(value_), other.value_);
  }
  result(result&& other) noexcept
    requires(!is_plain)
      : error_(other.error_) {
    if (has_value()) std::construct_at(std::addressof(value_), std::move(other.value_));
  }
  result& operator=(result other) noexcept
    requires(!is_plain)
  {
    std::destroy_at(this);
    std::construct_at(this, std::move(other));
    return *this;
  }
  ~result() {
    if (has_value()) value_.~T();
  }

  bool has_value() const { return error_ == ae::error{}; }
  explicit operator bool() const { return has_value(); }
  // Equal to none of the named errors if there is a value.
  ae::error error() const { return error_; }

  T& value() & { return checked(*this); }
  const T& value() const& { return checked(*this); }
  // By value, so that `for (x : *co_await call)` has something left to walk.
  T value() && { return std::move(checked(*this)); }
  T value_or(T fallback) const {
    if (has_value()) return value_;
    return fallback;
  }

  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(*this).value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  static auto& checked(auto& self) {
    if (!self.has_value()) fail(fault::aborted);
    return self.value_;
  }

  union {
    T value_;
  };
  ae::error error_ = {};
};

template <>
class result<void> {
 public:
  result() = default;
  result(ae::error reason) : error_(reason == ae::error{} ? ae::error::failed : reason) {}

  bool has_value() const { return error_ == ae::error{}; }
  explicit operator bool() const { return has_value(); }
  ae::error error() const { return error_; }

 private:
  ae::error error_ = {};
};

}  // namespace ae

#endif
