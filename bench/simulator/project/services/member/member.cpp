#include "service.hpp"

// Calls the next member of the ring once a second, and checks each answer.
class member : public ae::service {
 public:
  std::uint64_t answer(std::uint32_t question) const { return answer_of(config.number, question); }
  ring::tally count() const { return tally_; }

  ae::task<> run() {
    const std::chrono::microseconds phase(config.phase_micros);
    for (std::uint32_t second = 1;; ++second) {
      co_await ae::sleep_for(std::chrono::seconds(second) + phase - ae::now());
      const auto given = co_await deps.next.answer(second);
      ++(given && *given == answer_of(config.next_number, second) ? tally_.right : tally_.wrong);
    }
  }

 private:
  static std::uint64_t answer_of(std::uint64_t member, std::uint32_t question) {
    return (member << 32) + question;
  }

  ring::tally tally_{};
};

AE_SERVICE(member);
