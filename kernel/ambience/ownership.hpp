// A result outlives the procedure that made it, so views become containers on the way out.

#ifndef AE_AMBIENCE_OWNERSHIP_HPP
#define AE_AMBIENCE_OWNERSHIP_HPP

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "ambience/result.hpp"

namespace ae::detail {

template <class T>
struct owning : std::type_identity<T> {};
template <>
struct owning<std::string_view> : std::type_identity<std::string> {};
template <class T, std::size_t Length>
struct owning<std::span<T, Length>> : std::type_identity<std::vector<std::remove_cv_t<T>>> {};
template <class T>
struct owning<result<T>> : owning<T> {};

template <class T>
using owned = owning<T>::type;

template <class T>
struct owning<std::optional<T>> : std::type_identity<std::optional<owned<T>>> {};

// What a variable holds of a T, which may be void.
template <class T>
using stored = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class Owned, class T>
Owned to_owned(T&& value) {
  if constexpr (std::is_constructible_v<Owned, T>) {
    return Owned(std::forward<T>(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? Owned(to_owned<typename Owned::value_type>(*value)) : Owned();
  } else {
    return Owned(value.begin(), value.end());
  }
}

// `value` is a plain one or a result.
template <class Owned, class T>
result<Owned> to_result(T&& value) {
  if constexpr (std::is_void_v<Owned>) {
    return value;
  } else if constexpr (is_result<std::remove_cvref_t<T>>) {
    if (!value) return value.error();
    return to_owned<Owned>(*std::forward<T>(value));
  } else {
    return to_owned<Owned>(std::forward<T>(value));
  }
}

}  // namespace ae::detail

#endif
