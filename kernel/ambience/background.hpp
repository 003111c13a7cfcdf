// Work that no coroutine waits for.

#ifndef AE_AMBIENCE_BACKGROUND_HPP
#define AE_AMBIENCE_BACKGROUND_HPP

#include <concepts>
#include <memory>
#include <utility>

#include "ambience/job.hpp"

namespace ae {
namespace detail {

using cancellation = std::shared_ptr<group::completion>;

template <class Work, class Callback>
detached call_back(Work work, Callback callback, cancellation cancelled) {
  co_await first_of(cancelled.get(), completion_of(work));
  if (!cancelled->is_done) callback(take_result(work));
}

// The function stays in this frame, so a lambda that is a coroutine keeps its captures.
template <class Function>
detached run_apart(Function function, cancellation cancelled) {
  co_await first_of(nullptr);
  if (cancelled->is_done) co_return;
  group::scheduler& tasks = group::runtime::get().tasks();
  tasks.enter({.instance = tasks.current().instance});
  auto work = start(function());
  if (!cancelled->is_done) co_await first_of(cancelled.get(), completion_of(work));
}

}  // namespace detail

// A way to cancel work from `on_done` or `spawn`. Dropping it leaves the work running.
class background {
 public:
  background() = default;
  explicit background(detail::cancellation cancelled) : cancelled_(std::move(cancelled)) {}

  // The work is not resumed again. It is destroyed from the scheduler, so it may cancel itself.
  void cancel() {
    if (cancelled_) group::runtime::get().tasks().complete_urgently(*cancelled_);
  }

 private:
  detail::cancellation cancelled_;
};

// Calls `callback` with the job's result, and never before this has returned.
template <job Work, std::invocable<detail::result_of<detail::started_as<Work>>> Callback>
background on_done(Work&& work, Callback callback) {
  auto cancelled = std::make_shared<group::completion>();
  detail::call_back(detail::start(std::forward<Work>(work)), std::move(callback), cancelled);
  return background(std::move(cancelled));
}

// Runs the job that `function` gives, apart from the current call: with no deadline to inherit.
template <std::invocable Function>
  requires job<std::invoke_result_t<Function>>
background spawn(Function function) {
  auto cancelled = std::make_shared<group::completion>();
  detail::run_apart(std::move(function), cancelled);
  return background(std::move(cancelled));
}

}  // namespace ae

#endif
