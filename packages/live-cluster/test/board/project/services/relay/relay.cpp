#include <vector>

#include "service.hpp"

class relay : public ae::service {
 public:
  ae::task<std::uint32_t> count() { co_return co_await deps.next.count(); }

  ae::task<float> iterate(float start, std::uint32_t rounds) {
    co_return co_await deps.next.iterate(start, rounds);
  }

  ae::task<double> calculate(double real, std::int64_t numerator, std::int64_t denominator) {
    co_return co_await deps.next.calculate(real, numerator, denominator);
  }

  ae::task<std::uint32_t> nap(std::uint32_t milliseconds) {
    co_return co_await deps.next.nap(milliseconds);
  }

  ae::task<std::vector<std::uint8_t>> reverse(std::span<const std::uint8_t> data) {
    auto reversed = co_await deps.next.reverse(data);
    if (!reversed) co_return reversed.error();
    co_return std::vector<std::uint8_t>(reversed->begin(), reversed->end());
  }

  ae::task<bool> suffer(trial::mishap what) { co_return co_await deps.next.suffer(what); }
};

AE_SERVICE(relay);
