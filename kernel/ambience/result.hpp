#ifndef AE_AMBIENCE_RESULT_HPP
#define AE_AMBIENCE_RESULT_HPP

#include <concepts>
#include <optional>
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
 public:
  result(T value) : value_(std::move(value)) {}
  result(ae::error reason) : error_(reason == ae::error{} ? ae::error::failed : reason) {}

  template <class U>
    requires std::convertible_to<U, T> && (!std::is_arithmetic_v<T>) &&
             (!std::same_as<std::remove_cvref_t<U>, T>) &&
             (!detail::is_result<std::remove_cvref_t<U>>)
  result(U&& value) : value_(std::in_place, std::forward<U>(value)) {}

  bool has_value() const { return value_.has_value(); }
  explicit operator bool() const { return has_value(); }
  // Equal to none of the named errors if there is a value.
  ae::error error() const { return error_; }

  T& value() & { return checked(value_); }
  const T& value() const& { return checked(value_); }
  // By value, so that `for (x : *co_await call)` has something left to walk.
  T value() && { return std::move(checked(value_)); }
  T value_or(T fallback) const { return value_.value_or(std::move(fallback)); }

  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(*this).value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  static auto& checked(auto& value) {
    if (!value) fail(fault::aborted);
    return *value;
  }

  std::optional<T> value_;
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
