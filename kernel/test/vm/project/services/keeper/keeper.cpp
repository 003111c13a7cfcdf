#include <numeric>

#include "registers.hpp"
#include "service.hpp"

using bytes = std::span<const std::uint8_t>;

class keeper : public ae::service {
 public:
  std::uint32_t count() { return ++count_; }
  std::uint64_t address() const { return reinterpret_cast<std::uintptr_t>(&count_); }

  static std::uint32_t count_in_thread() {
    thread_local std::uint32_t first = 100;
    thread_local std::vector<bool> calls;
    calls.push_back(true);
    return ++first == 100 + calls.size() ? first : 0;
  }

  isolation::sight look(bytes data) {
    kept_ = data.data();
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(kept_) % 4096;
    const bytes pages(kept_ - offset, (offset + data.size() + 4095) / 4096 * 4096);
    return {static_cast<std::uint32_t>(offset), sum_of(data), sum_of(pages) - sum_of(data)};
  }

  static void ignore(bytes /*data*/) {}
  static auto zeros(std::uint32_t size) { return std::vector<std::uint8_t>(size); }

  static std::uint64_t total(bytes first, std::span<const std::string> texts,
                             std::span<const std::uint64_t> numbers) {
    std::uint64_t sum = sum_of(first);
    for (const std::string& text : texts) sum += sum_of(text);
    return std::accumulate(numbers.begin(), numbers.end(), sum);
  }

  ae::task<std::uint32_t> hold(bytes data) {
    const std::uint32_t turn = ++arrived_;
    while (released_ < turn) co_await ae::sleep_for(2ms);
    last_sum_ = sum_of(data);
    ++ended_;
    co_return last_sum_;
  }

  std::uint32_t held() const { return arrived_ - ended_; }

  ae::task<std::uint32_t> release() {
    ++released_;
    while (ended_ < released_) co_await ae::sleep_for(1ms);
    co_return last_sum_;
  }

  std::uint8_t reread() const { return *kept_; }
  static void deface(bytes data) { const_cast<volatile std::uint8_t&>(data[data.size() / 2]) = 0; }

  static bool keep_registers(std::uint64_t fill, std::uint32_t preemptions) {
    return registers_last(fill, preemptions);
  }

 private:
  static std::uint32_t sum_of(const auto& data) {
    return std::accumulate(data.begin(), data.end(), 0U);
  }

  std::uint32_t count_ = 0;
  const std::uint8_t* kept_ = nullptr;
  std::uint32_t arrived_ = 0;
  std::uint32_t released_ = 0;
  std::uint32_t ended_ = 0;
  std::uint32_t last_sum_ = 0;
};

AE_SERVICE(keeper);
