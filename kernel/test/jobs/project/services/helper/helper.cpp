#include "service.hpp"

class helper : public ae::service {
 public:
  std::uint32_t count() { return ++count_; }

  ae::task<std::uint32_t> nap(std::uint32_t ms) {
    co_await ae::sleep_for(std::chrono::milliseconds(ms));
    co_return count();
  }

  static std::uint32_t toil(std::uint32_t ms) {
    const auto end = ae::now() + std::chrono::milliseconds(ms);
    while (ae::now() < end) {
    }
    return ms;
  }

 private:
  std::uint32_t count_ = 0;
};

AE_SERVICE(helper);
