#ifndef AE_AMBIENCE_WHEN_ALL_HPP
#define AE_AMBIENCE_WHEN_ALL_HPP

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "ambience/task.hpp"
#include "ambience/time.hpp"

namespace ae {
namespace detail {

template <class Work>
concept started = requires { typename std::remove_cvref_t<Work>::result_type; };

template <class Work>
using result_of = std::remove_cvref_t<Work>::result_type;

template <started Work>
std::remove_cvref_t<Work> start(Work&& work) {
  return std::move(work);  // NOLINT(bugprone-move-forwarding-reference): awaiting uses it up.
}

inline task<> start(sleep pause) { co_await pause; }

// Calls and tasks are already under way, so waiting for each in turn waits for all at once.
template <class Value>
class [[nodiscard("co_await this")]] joined {
 public:
  explicit joined(task<Value> all) : all_(std::move(all)), awaiter_(all_) {}

  bool await_ready() const { return awaiter_.await_ready(); }
  void await_suspend(std::coroutine_handle<> coroutine) { awaiter_.await_suspend(coroutine); }
  Value await_resume() { return *awaiter_.await_resume(); }

 private:
  task<Value> all_;
  awaiter<task<Value>> awaiter_;
};

template <class... Work>
task<std::tuple<result_of<Work>...>> await_each(Work... work) {
  co_return std::tuple<result_of<Work>...>{co_await work...};
}

template <class Work>
task<std::vector<result_of<Work>>> await_list(std::vector<Work> work) {
  std::vector<result_of<Work>> results;
  results.reserve(work.size());
  for (Work& each : work) results.push_back(co_await each);
  co_return std::move(results);
}

}  // namespace detail

// Gives a tuple with the result of each call, task or sleep.
template <class... Work>
  requires(requires(Work&& each) { detail::start(std::forward<Work>(each)); } && ...)
auto when_all(Work&&... work) {
  return detail::joined(detail::await_each(detail::start(std::forward<Work>(work))...));
}

// Gives a vector of results, in order.
template <detail::started Work>
auto when_all(std::vector<Work>&& work) {
  return detail::joined(detail::await_list(std::move(work)));
}

template <detail::started Work>
auto when_all(std::vector<Work>& work) {
  return when_all(std::move(work));
}

}  // namespace ae

#endif
