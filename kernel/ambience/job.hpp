// A job is something to wait for: a call, a task, a sleep, or several of those joined.

#ifndef AE_AMBIENCE_JOB_HPP
#define AE_AMBIENCE_JOB_HPP

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ambience/task.hpp"
#include "ambience/time.hpp"

namespace ae {
namespace detail {

template <class Work>
concept started = requires { typename std::remove_cvref_t<Work>::result_type; };

template <class Work>
using result_of = std::remove_cvref_t<Work>::result_type;

// Several jobs as one. It cannot fail, so `co_await` gives the value itself.
template <class Value>
struct [[nodiscard("co_await this")]] joined {
  struct unwrapping : awaiter<task<Value>> {
    using awaiter<task<Value>>::awaiter;
    Value await_resume() { return *awaiter<task<Value>>::await_resume(); }
  };

  unwrapping operator co_await() { return unwrapping(all); }

  task<Value> all;
};

// Calls and tasks that are all waited for. That takes no coroutine of its own, whose frame would be
// a third of what a waiting procedure holds.
template <class... Work>
struct [[nodiscard("co_await this")]] all_of {
  using results = std::tuple<result_of<Work>...>;

  class waiting {
   public:
    explicit waiting(std::tuple<Work...>& jobs) : jobs_(jobs) {}

    bool await_ready() {
      auto next = ends_.begin();
      const auto note = [&](auto& job) {
        if (!has_ended(job)) *next++ = completion_of(job);
      };
      std::apply([&](auto&... each) { (note(each), ...); }, jobs_);
      return ends_.front() == nullptr && group::runtime::get().tasks().take_step();
    }

    void await_suspend(std::coroutine_handle<> coroutine) {
      node_.further = ends_.data();
      group::runtime::get().tasks().suspend(node_, coroutine, ends_.front());
    }

    results await_resume() {
      return std::apply([](auto&... each) { return results{take_result(each)...}; }, jobs_);
    }

   private:
    std::tuple<Work...>& jobs_;
    std::array<group::completion*, sizeof...(Work) + 1> ends_ = {};
    group::waiter node_;
  };

  waiting operator co_await() { return waiting(jobs); }

  std::tuple<Work...> jobs;
};

// `start` makes any job a call or a task, which is under way.
template <started Work>
std::remove_cvref_t<Work> start(Work&& work) {
  return std::move(work);  // NOLINT(bugprone-move-forwarding-reference): awaiting uses it up.
}

inline task<> start(sleep pause) { co_await pause; }

template <class Value>
task<Value> start(joined<Value> several) {
  return std::move(several.all);
}

template <class... Work>
task<typename all_of<Work...>::results> start(all_of<Work...> several) {
  co_return co_await several;
}

template <class Work>
using started_as = decltype(start(std::declval<Work>()));

// Waits until one of them is done. It always yields.
template <std::size_t Count>
class first_of {
 public:
  explicit first_of(auto... ends) : ends_{ends...} {}

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> coroutine) {
    for (std::size_t index = 0; index < Count; ++index) {
      group::runtime::get().tasks().suspend(nodes_[index], coroutine, ends_[index]);
    }
  }
  static void await_resume() {}

 private:
  std::array<group::completion*, Count> ends_;
  std::array<group::waiter, Count> nodes_;  // The others leave their queues as one resumes.
};

template <class... Ends>
first_of(Ends...) -> first_of<sizeof...(Ends)>;

// `co_await` on this sets the result of a `task<>`, whose `co_return` cannot.
struct end_with : std::suspend_always {
  explicit end_with(result<void> value) : outcome(value) {}

  bool await_suspend(std::coroutine_handle<task<>::promise_type> self) const {
    self.promise().outcome = outcome;
    return false;
  }

  result<void> outcome;
};

}  // namespace detail

template <class Work>
concept job = requires(Work&& work) { detail::start(std::forward<Work>(work)); };

// Ends a call or a task now, with `timeout`. A task stops where it waits. A call that was made
// is not taken back.
template <detail::started Work>
void cancel(Work& work) {
  if (group::completion* end = detail::completion_of(work)) {
    group::runtime::get().tasks().complete(*end);
  }
  if constexpr (std::is_constructible_v<Work, detail::result_of<Work>>) {
    work = Work(error::timeout);
  } else {
    const Work stopped = std::move(work);
  }
}

}  // namespace ae

#endif
