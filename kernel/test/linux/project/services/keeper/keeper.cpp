#include "service.hpp"

using data_view = std::span<const std::uint8_t>;

class keeper : public ae::service {
 public:
  std::uint32_t count() { return ++count_; }
  std::uint32_t held() const { return held_; }

  // A size_t is 64 bits wide here, and must still pass for a u32.
  static std::size_t length(data_view data) { return data.size(); }
  static ae::result<std::size_t> lengths(data_view first, std::span<const std::string> texts,
                                         data_view second) {
    return first.size() + texts.size() + second.size();
  }

  ae::task<std::size_t> hold(data_view data) {
    ++held_;
    while (!is_releasing_) co_await ae::sleep_for(20ms);
    sums_.push_back(std::accumulate(data.begin(), data.end(), 0U));
    --held_;
    co_return data.size();
  }

  ae::task<std::vector<std::uint32_t>> release() {
    is_releasing_ = true;
    while (held_ > 0) co_await ae::sleep_for(1ms);
    is_releasing_ = false;
    std::ranges::sort(sums_);
    co_return std::exchange(sums_, {});
  }

  static bool deface(data_view data) {
    *const_cast<volatile std::uint8_t*>(data.data()) = 0;
    return true;
  }

 private:
  std::uint32_t count_ = 0;
  std::uint32_t held_ = 0;
  bool is_releasing_ = false;
  std::vector<std::uint32_t> sums_;
};

AE_SERVICE(keeper);
