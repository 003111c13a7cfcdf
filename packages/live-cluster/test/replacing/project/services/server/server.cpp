#include <map>

#include "service.hpp"

class server : public ae::service {
 public:
  ae::task<ae::result<>> work(std::uint32_t stream, std::uint32_t number,
                              std::span<const std::uint8_t> data, bool is_ordered) {
    ++served_;
    const bool is_in_order = std::exchange(latest_[stream], number) <= number || !is_ordered;
    // So that a replacement always finds calls under way, with more calls to make.
    co_await ae::sleep_for(std::chrono::milliseconds(config.pause_ms));
    const bool is_intact = std::cmp_equal(std::ranges::count(data, number % 256), data.size());
    co_return co_await deps.witness.note(stream, number, is_in_order && is_intact);
  }

  std::uint32_t version() const { return config.version; }
  std::uint32_t served() const { return served_; }

  ae::task<std::uint8_t> hold(std::span<const std::uint8_t> data) {
    is_holding_ = true;
    while (!std::exchange(is_released_, false)) co_await ae::sleep_for(1ms);
    is_holding_ = false;
    co_return data.front();
  }

  bool is_holding() const { return is_holding_; }
  void release() { is_released_ = true; }
  static void crash() { __builtin_trap(); }

 private:
  std::map<std::uint32_t, std::uint32_t> latest_;
  std::uint32_t served_ = 0;
  bool is_holding_ = false;
  bool is_released_ = false;
};

AE_SERVICE(server);
