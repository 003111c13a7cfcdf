#ifndef AE_AMBIENCE_LOG_HPP
#define AE_AMBIENCE_LOG_HPP

#include <chrono>
#include <concepts>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ambience/result.hpp"
#include "group/log_line.hpp"
#include "group/runtime.hpp"

namespace ae {
namespace detail {

template <class Period>
constexpr std::string_view unit_of() {
  if (std::same_as<Period, std::micro>) return "us";
  if (std::same_as<Period, std::milli>) return "ms";
  return std::same_as<Period, std::ratio<1>> ? "s" : "";
}

template <class T>
void describe(group::log_line& line, const T& value);

template <class T>
void describe_scalar(group::log_line& line, T value) {
  if constexpr (std::same_as<T, bool>) {
    line.add(value ? "true" : "false");
  } else if constexpr (std::same_as<T, char>) {
    line.add({&value, 1});
  } else if constexpr (std::signed_integral<T>) {
    line.add_signed(value);
  } else if constexpr (std::unsigned_integral<T>) {
    line.add_unsigned(value);
  } else if constexpr (std::floating_point<T>) {
    line.add_real(static_cast<double>(value), std::same_as<T, float> ? 6 : 14);
  } else if constexpr (std::same_as<T, error>) {
    line.add_error(value);
  } else {
    describe_scalar(line, +static_cast<std::underlying_type_t<T>>(value));
  }
}

template <class Count, class Period>
void describe_duration(group::log_line& line, std::chrono::duration<Count, Period> length) {
  if constexpr (unit_of<Period>().empty()) {
    describe_duration(line, std::chrono::duration<double>(length));
  } else {
    describe_scalar(line, length.count());
    line.add(unit_of<Period>());
  }
}

void describe_list(group::log_line& line, const auto& list) {
  std::string_view separator;
  line.add("[");
  for (const std::iter_value_t<decltype(std::begin(list))>& element : list) {
    line.add(std::exchange(separator, ", "));
    if (line.is_full()) break;
    describe(line, element);
  }
  line.add("]");
}

template <class T>
void describe(group::log_line& line, const T& value) {
  if constexpr (std::convertible_to<const T&, std::string_view>) {
    line.add(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    describe_scalar(line, value);
  } else if constexpr (std::same_as<T, result<void>>) {
    value ? line.add("ok") : line.add_error(value.error());
  } else if constexpr (is_result<T>) {
    value ? describe(line, *value) : line.add_error(value.error());
  } else if constexpr (requires { value.value_or(*value); }) {
    value ? describe(line, *value) : line.add("none");
  } else if constexpr (requires { typename T::period; }) {
    describe_duration(line, value);
  } else if constexpr (requires { std::begin(value); }) {
    describe_list(line, value);
  } else {
    static_assert(false, "ae::log cannot print this type: log its fields one by one");
  }
}

}  // namespace detail

// Writes one line to the node's log, with a space between the parts.
template <class... Parts>
void log(const Parts&... parts) {
  group::log_line line;
  [[maybe_unused]] std::string_view separator;
  ((line.add(std::exchange(separator, " ")), detail::describe(line, parts)), ...);
  group::runtime::get().log(line.text());
}

}  // namespace ae

#endif
