#include <chrono>

#include "service.hpp"

class mirror : public ae::service {
 public:
  std::uint32_t count() { return ++counted_; }
  void reset() { counted_ = 0; }

  hall::numbers numbers(const hall::numbers& numbers) { return numbers; }
  hall::parcel parcel(const hall::parcel& parcel) { return parcel; }
  std::span<const std::uint8_t> list(std::span<const std::uint8_t> bytes) { return bytes; }

  std::optional<std::uint8_t> then(std::string_view /*from*/,
                                   const std::optional<std::uint8_t>& within) {
    return within;
  }

  ae::task<> nap(std::uint32_t milliseconds) {
    co_await ae::sleep_for(std::chrono::milliseconds(milliseconds));
  }

  ae::result<> fail() { return ae::error::failed; }

 private:
  std::uint32_t counted_ = 0;
};

AE_SERVICE(mirror);
