#include <chrono>

#include "service.hpp"

class echo : public ae::service {
 public:
  std::uint8_t level(std::uint8_t level) { return level; }
  std::string_view text(std::string_view text) { return text; }
  rest::parcel parcel(const rest::parcel& parcel) { return parcel; }
  std::uint32_t count() { return ++counted_; }

  ae::task<bool> nap(std::uint32_t milliseconds) {
    co_await ae::sleep_for(std::chrono::milliseconds(milliseconds));
    co_return true;
  }

  ae::result<bool> fail(bool by_trap) {
    if (by_trap) __builtin_trap();
    return ae::error::failed;
  }

 private:
  std::uint32_t counted_ = 0;
};

AE_SERVICE(echo);
