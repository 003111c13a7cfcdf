#include "service.hpp"

class front : public ae::service {
 public:
  ae::task<> run() {
    const auto napped = co_await deps.worker.nap(6000);
    background_outcome_ = napped.error() == ae::error::timeout ? "timeout" : "other";
  }

  std::string_view background_outcome() const { return background_outcome_; }

  ae::task<std::uint32_t> count() { co_return co_await deps.worker.count(); }
  ae::task<std::string> shout(std::string_view text) { co_return co_await deps.worker.shout(text); }
  ae::task<bool> fail(trial::failure how) { co_return co_await deps.worker.fail(how); }
  ae::task<std::uint8_t> refuse() { co_return co_await deps.worker.refuse(); }
  ae::task<std::uint32_t> nap(std::uint32_t ms) { co_return co_await deps.worker.nap(ms); }

  ae::task<std::uint32_t> nap_within(std::uint32_t ms, std::uint32_t limit_ms) {
    co_return co_await ae::within(std::chrono::milliseconds(limit_ms), deps.worker).nap(ms);
  }

  ae::task<std::uint32_t> toil_within(std::uint32_t ms, std::uint32_t limit_ms) {
    co_return co_await ae::within(std::chrono::milliseconds(limit_ms), deps.worker).toil(ms);
  }

  ae::task<trial::failure> not_a_member() { co_return co_await deps.worker.not_a_member(); }

  ae::task<trial::note> annotate() {
    const std::vector<trial::note> notes = {{"a", {INT64_MIN}}, {"", {}}, {"b", {1, INT64_MAX}}};
    co_return co_await deps.worker.annotate(notes);
  }

  ae::task<bool> round_trip(std::uint32_t size) {
    ae::buffer data(size);
    for (std::uint32_t i = 0; i < size; ++i) data[i] = static_cast<std::uint8_t>(i % 251);
    const auto back = co_await deps.worker.reverse(data);
    if (!back) co_return back.error();
    co_return std::equal(back->rbegin(), back->rend(), data.begin(), data.end());
  }

  ae::task<std::uint32_t> burst(std::uint32_t calls) {
    std::vector<ae::call<std::uint32_t>> open;
    open.reserve(calls);
    for (std::uint32_t i = 0; i < calls; ++i) open.push_back(deps.worker.mark(++last_id_));
    const auto results = co_await ae::when_all(std::move(open));
    co_return std::ranges::count_if(results, [](const auto& each) { return each.has_value(); });
  }

  ae::task<std::uint32_t> nap_together(std::uint32_t ms) {
    const auto began = ae::now();
    auto early = deps.worker.nap(ms);
    const auto [first, second, third, slept] = co_await ae::when_all(
        early, deps.worker.nap(ms + 1), nap(ms + 2), ae::sleep_for(std::chrono::milliseconds(ms)));
    if (*first != ms || *second != ms + 1 || *third != ms + 2 || !slept) {
      co_return ae::error::failed;
    }
    co_return (ae::now() - began) / 1ms;
  }

  ae::task<std::uint32_t> count_after_dropping(std::uint32_t calls) {
    for (std::uint32_t i = 0; i < calls; ++i) deps.worker.count();
    co_return co_await deps.worker.count();
  }

  ae::task<std::uint32_t> count_up(std::uint32_t calls) {
    for (std::uint32_t i = 1; i < calls; ++i) co_await deps.worker.count();
    co_return co_await deps.worker.count();
  }

  ae::task<bool> abandon_naps(std::uint32_t calls) {
    for (std::uint32_t i = 1; i <= calls; ++i) {
      ae::within(10ms, deps.worker).nap(3'600'000);
      if (i % 50 == 0) co_await ae::sleep_for(15ms);
    }
    co_return true;
  }

  ae::task<std::uint32_t> count_after_failing() {
    co_await deps.worker.fail(trial::failure::trap);
    co_return co_await deps.worker.count();
  }

  static bool log_all() {
    ae::log("text", std::string("string"), 'c', true, std::uint8_t{200}, INT64_MIN, UINT64_MAX);
    ae::log(17.5F, 0.1F, 0.1, -1e-7, 1e21, 250ms, 2min, ae::error::too_large, trial::failure::spin);
    ae::log(std::vector{1, 2}, ae::result<int>(3), ae::result<int>(ae::error::busy),
            std::sqrt(2.0F));
    ae::log(std::to_string(std::stod("2.5")));
    ae::log(std::string(2000, 'x'));
    return true;
  }

  static bool log_lines(std::uint32_t lines) {
    for (std::uint32_t line = 0; line < lines; ++line) ae::log(line);
    return true;
  }

 private:
  std::string background_outcome_ = "waiting";
  std::uint32_t last_id_ = 0;
};

AE_SERVICE(front);
