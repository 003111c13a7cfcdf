// A result outlives the procedure that made it, so views become containers on the way out.

#ifndef AE_AMBIENCE_OWNERSHIP_HPP
#define AE_AMBIENCE_OWNERSHIP_HPP

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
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

// `value` is a plain one or a result.
template <class Owned, class T>
result<Owned> to_result(T&& value) {
  if constexpr (is_result<std::remove_cvref_t<T>>) {
    if (!value) return value.error();
    return to_result<Owned>(*std::forward<T>(value));
  } else if constexpr (std::is_constructible_v<Owned, T>) {
    return Owned(std::forward<T>(value));
  } else {
    return Owned(value.begin(), value.end());
  }
}

}  // namespace ae::detail

#endif
