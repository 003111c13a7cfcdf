#include "service.hpp"

struct farewell {
  const char* name;
  ~farewell() { ae::log(name, "gone"); }
};

ae::task<std::string> say_after(std::chrono::milliseconds pause, const char* name) {
  const farewell last{name};
  co_await ae::sleep_for(pause);
  ae::log(name, "woke");
  co_return name;
}

class boss : public ae::service {
 public:
  bool call_back() {
    ae::on_done(deps.helper.count(), [](auto count) { ae::log("count", count); });
    ae::on_done(ae::within(200ms, deps.helper).nap(900), [](auto nap) { ae::log("nap", nap); });
    ae::on_done(ae::when_all(ae::sleep_for(300ms), deps.helper.nap(400)),
                [](auto both) { ae::log("both", std::get<1>(*both)); });
    ae::log("returning");
    return true;
  }

  ae::task<bool> join() {
    const auto [second, refused, first, third] =
        co_await ae::when_all(say_after(20ms, "second"), ae::within(5ms, deps.helper).nap(50),
                              say_after(10ms, "first"), say_after(30ms, "third"));
    ae::log(first, second, third, refused);
    const auto [alone] = co_await ae::when_all(deps.helper.toil(0));
    auto halfway = ae::when_all(say_after(1ms, "early"), say_after(500ms, "late"));
    ae::log((co_await ae::with_timeout(100ms, std::move(halfway))).error());
    co_return alone.has_value();
  }

  ae::task<bool> await_late() {
    auto pending = deps.helper.count();
    ae::spawn([] {
      ae::log("other work");
      return ae::sleep_for(0ms);
    });
    const auto end = ae::now() + 20ms;
    while (ae::now() < end) {
    }
    ae::log("counted", co_await pending);
    co_return true;
  }

  ae::task<bool> race() {
    auto first = ae::race(say_after(900ms, "slow"), deps.helper.nap(100), ae::sleep_for(800ms));
    const auto winner = co_await first;
    ae::log("winner", winner.index(), std::get<1>(winner));
    co_return (co_await ae::race(deps.helper.nap(500), say_after(1ms, "quick"))).index() == 1;
  }

  ae::task<bool> time_out() {
    ae::log(co_await ae::with_timeout(500ms, deps.helper.count()));
    ae::log(co_await ae::with_timeout(100ms, deps.helper.nap(300)));
    ae::log(co_await ae::with_timeout(100ms, say_after(200ms, "late")));
    ae::log((co_await ae::with_timeout(100ms, ae::sleep_for(1h))).error());
    const auto slept = co_await ae::with_timeout(1h, ae::sleep_for(200ms));
    ae::log(co_await deps.helper.count());
    co_return slept.has_value();
  }

  ae::task<bool> time_out_toil() {
    ae::log(co_await ae::with_timeout(200ms, deps.helper.toil(20)));
    ae::log(co_await ae::with_timeout(10ms, deps.helper.toil(20)));
    co_return true;
  }

  ae::task<bool> cancel() {
    auto sent = deps.helper.count();
    ae::cancel(sent);
    ae::log(co_await sent);
    auto sleeper = say_after(500ms, "sleeper");
    ae::on_done(ae::sleep_for(100ms), [&sleeper](auto) { ae::cancel(sleeper); });
    ae::log(co_await sleeper);
    ae::log(co_await deps.helper.count());
    co_return true;
  }

  ae::task<bool> cancel_background() {
    ae::on_done(deps.helper.count(), [](auto) { ae::log("called back"); }).cancel();
    ae::spawn([] { return say_after(1ms, "unborn"); }).cancel();
    auto other = ae::spawn([] { return say_after(200ms, "other"); });
    co_await ae::sleep_for(100ms);
    other.cancel();
    ticker_ = ae::spawn([this] { return tick(); });
    co_return true;
  }

  bool outlive_the_call() {
    ae::on_done(deps.helper.nap(2000), [](auto nap) { ae::log("inherited", nap); });
    ae::spawn([this] { return nap_apart(); });
    return true;
  }

 private:
  ae::task<> tick() {
    const farewell last{"ticker"};
    for (int ticks = 1;; ++ticks) {
      ae::log("tick", ticks);
      if (ticks == 2) ticker_.cancel();
      co_await ae::sleep_for(0ms);
    }
  }

  ae::task<> nap_apart() { ae::log("apart", co_await deps.helper.nap(3000)); }

  ae::background ticker_;
};

AE_SERVICE(boss);
