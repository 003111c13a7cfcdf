#include "service.hpp"

// Passes each call to the backend with the fewest open calls; equals take turns. One that has
// failed rests, which means that it is chosen only if no other is left.
class balancer : public ae::service {
 public:
  template <class Signature, class... Arguments>
  ae::task<ae::result<typename Signature::owned>> pass_on(Arguments... arguments) {
    std::vector<bool> is_tried(backends_.size());
    for (std::size_t left = backends_.size();; --left) {
      const std::size_t chosen = choose(is_tried);
      is_tried[chosen] = true;
      const ae::detail::client to = with_share_of_time(deps.slots[chosen], left);
      const open_call counted(backends_[chosen]);
      auto outcome = co_await to.ae_call<Signature>(arguments...);
      note(chosen, outcome.error());
      if (left == 1 || !may_try_another(outcome.error())) co_return std::move(outcome);
    }
  }

 private:
  struct backend {
    std::uint32_t open_calls = 0;
    std::chrono::microseconds rests_until{};
  };

  // Counts for as long as it lasts, even in a coroutine that is stopped.
  struct open_call {
    explicit open_call(backend& to) : count(++to.open_calls) {}
    open_call(const open_call&) = delete;
    ~open_call() { --count; }

    std::uint32_t& count;
  };

  std::size_t choose(const std::vector<bool>& is_tried) {
    const auto rank = [&, now = ae::now()](std::size_t index) {
      const backend& each = backends_[index];
      return std::tuple(is_tried[index], each.rests_until > now, each.open_calls);
    };
    std::size_t best = next_;
    for (std::size_t step = 1; step < backends_.size(); ++step) {
      const std::size_t other = (next_ + step) % backends_.size();
      if (rank(other) < rank(best)) best = other;
    }
    next_ = (best + 1) % backends_.size();
    return best;
  }

  // A silent backend must not use up the time of those that may yet be tried.
  ae::detail::client with_share_of_time(ae::detail::client to, std::size_t tries_left) const {
    const ae::micros deadline = ae::group::runtime::get().tasks().current().deadline;
    if (!config.retry || deadline == ae::never) return to;
    const auto left = std::chrono::microseconds(deadline) - ae::now();
    return ae::within(left / static_cast<int>(tries_left), to);
  }

  static bool was_refused(ae::error outcome) {
    return outcome == ae::error::busy || outcome == ae::error::denied ||
           outcome == ae::error::incompatible;
  }

  static bool may_have_run(ae::error outcome) {
    return outcome == ae::error::timeout || outcome == ae::error::crashed;
  }

  bool may_try_another(ae::error outcome) const {
    return was_refused(outcome) || (config.retry && may_have_run(outcome));
  }

  void note(std::size_t index, ae::error outcome) {
    // `busy` passes by itself, and `failed` is an answer.
    const bool is_down =
        outcome != ae::error::busy && (was_refused(outcome) || may_have_run(outcome));
    backends_[index].rests_until =
        is_down ? ae::now() + std::chrono::milliseconds(config.rest_ms) : 0us;
    if (is_down) ae::log("backend", index + 1, "rests after:", outcome);
  }

  std::vector<backend> backends_ = std::vector<backend>(deps.slots.size());
  std::size_t next_ = 0;
};

// `service.hpp` gives this a procedure for each of the backends', which calls `pass_on`.
class load_balancer : public ae::generated::ae_forwarder<balancer> {};

AE_SERVICE(load_balancer);
