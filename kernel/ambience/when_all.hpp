#ifndef AE_AMBIENCE_WHEN_ALL_HPP
#define AE_AMBIENCE_WHEN_ALL_HPP

#include <utility>
#include <vector>

#include "ambience/job.hpp"

namespace ae {
namespace detail {

// Calls and tasks are already under way, so waiting for each in turn waits for all at once.
template <class Work>
task<std::vector<result_of<Work>>> await_list(std::vector<Work> work) {
  std::vector<result_of<Work>> results;
  results.reserve(work.size());
  for (Work& each : work) results.push_back(co_await each);
  co_return std::move(results);
}

}  // namespace detail

// Gives a tuple with the result of each job.
template <job... Work>
auto when_all(Work&&... work) {
  return detail::all_of<detail::started_as<Work>...>{{detail::start(std::forward<Work>(work))...}};
}

// Gives a vector of results, in order.
template <detail::started Work>
auto when_all(std::vector<Work>&& work) {
  return detail::joined{detail::await_list(std::move(work))};
}

template <detail::started Work>
auto when_all(std::vector<Work>& work) {
  return when_all(std::move(work));
}

}  // namespace ae

#endif
