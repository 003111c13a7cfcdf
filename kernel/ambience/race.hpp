#ifndef AE_AMBIENCE_RACE_HPP
#define AE_AMBIENCE_RACE_HPP

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>
#include <variant>

#include "ambience/job.hpp"

namespace ae {
namespace detail {

template <class Winner, std::size_t Index = 0>
Winner first_ended(auto& jobs) {
  auto& candidate = std::get<Index>(jobs);
  if constexpr (Index + 1 < std::variant_size_v<Winner>) {
    if (!has_ended(candidate)) return first_ended<Winner, Index + 1>(jobs);
  }
  return Winner(std::in_place_index<Index>, take_result(candidate));
}

// A local holds the jobs here and below, so that they stop as soon as the race is decided.
template <class... Work>
task<std::variant<result_of<Work>...>> await_first(Work... work) {
  std::tuple<Work...> jobs(std::move(work)...);
  co_await std::apply([](auto&... each) { return first_of(completion_of(each)...); }, jobs);
  co_return first_ended<std::variant<result_of<Work>...>>(jobs);
}

// Clang makes arguments from the left, so this reads the clock before the job beside it begins. A
// direct call has already run by the time that anything could start a timer.
struct time_limit {
  template <class Count, class Period>
  time_limit(std::chrono::duration<Count, Period> length)
      : end(after(group::port::now(), to_micros(length))) {}

  micros left() const { return end - std::min(end, group::port::now()); }

  micros end;
};

template <class Work, class Value = owned<result_of<Work>>>
task<Value> await_within(time_limit limit, Work work) {
  Work running = std::move(work);
  task<> timer = start(sleep(limit.left()));
  co_await first_of(completion_of(running), completion_of(timer));
  result<Value> outcome = limit.left() > 0 ? take_result(running) : error::timeout;
  if constexpr (std::is_void_v<Value>) {
    co_await end_with(outcome);
  } else {
    co_return std::move(outcome);
  }
}

}  // namespace detail

// Gives a variant with the result of the first job to end, and cancels the others.
template <job First, job... Others>
auto race(First&& first, Others&&... others) {
  return detail::joined{detail::await_first(detail::start(std::forward<First>(first)),
                                            detail::start(std::forward<Others>(others))...)};
}

// A task with the job's result, or with `timeout` if that does not come in time.
template <job Work>
auto with_timeout(detail::time_limit limit, Work&& work) {
  return detail::await_within(limit, detail::start(std::forward<Work>(work)));
}

}  // namespace ae

#endif
