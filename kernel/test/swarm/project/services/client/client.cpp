#include "../server/member.hpp"

class client : public member {
 public:
  ae::task<std::vector<std::uint8_t>> send(swarm::batch calls) {
    const std::chrono::milliseconds limit(calls.within_ms);
    return calls.to_second ? send_to(ae::within(limit, deps.second), calls)
                           : send_to(ae::within(limit, deps.first), calls);
  }

 private:
  static constexpr std::uint8_t wrong_answer = 255;

  static ae::task<std::vector<std::uint8_t>> send_to(auto to, swarm::batch calls) {
    if (calls.nap_ms > 0) {
      co_return co_await judge(
          calls, [&](auto id) { return to.nap(id, pattern(id, calls.size), calls.nap_ms); },
          [](auto id, auto answer) { return answer == ~id; });
    }
    co_return co_await judge(
        calls, [&](auto id) { return to.exchange(id, pattern(id, calls.size), calls.reply_size); },
        [&](auto id, const auto& answer) {
          return answer.size() == calls.reply_size && is_pattern(id + 1, answer);
        });
  }

  static ae::task<std::vector<std::uint8_t>> judge(swarm::batch calls, auto begin, auto is_right) {
    std::vector<std::uint8_t> verdicts(calls.count);
    std::vector<decltype(begin(calls.first_id))> open;
    open.reserve(calls.count);
    for (std::uint32_t i = 0; i < calls.count; ++i) open.push_back(begin(calls.first_id + i));
    for (std::uint32_t i = 0; i < calls.count; ++i) {
      const auto answer = co_await open[i];
      if (!answer) {
        verdicts[i] = static_cast<std::uint8_t>(answer.error());
      } else if (!is_right(calls.first_id + i, *answer)) {
        verdicts[i] = wrong_answer;
      }
    }
    co_return std::move(verdicts);
  }
};

AE_SERVICE(client);
