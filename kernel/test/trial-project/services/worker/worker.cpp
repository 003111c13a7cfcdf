#include "service.hpp"

class worker : public ae::service {
 public:
  ae::task<> run() {
    while (true) {
      co_await ae::sleep_for(100ms);
      ++ticks_;
    }
  }

  std::uint32_t count() { return ++count_; }
  std::uint32_t ticks() const { return ticks_; }
  std::uint32_t most_marks() const { return most_marks_; }
  static ae::result<std::uint8_t> refuse() { return ae::error::denied; }

  std::uint32_t mark(std::uint32_t id) {
    most_marks_ = std::max(most_marks_, ++marks_[id]);
    ae::log("mark", id);
    return marks_[id];
  }

  static std::vector<std::uint8_t> reverse(std::span<const std::uint8_t> data) {
    return {data.rbegin(), data.rend()};
  }

  // The argument must outlive a wait, and the result must outlive the local that it views.
  ae::task<std::string_view> shout(std::string_view text) {
    co_await ae::sleep_for(1ms);
    const std::string loud = std::string(text) + suffix_;
    co_return loud;
  }

  static trial::note annotate(std::span<const trial::note> notes) {
    trial::note joined;
    for (const trial::note& each : notes) {
      joined.text += each.text;
      joined.marks.insert(joined.marks.end(), each.marks.begin(), each.marks.end());
    }
    return joined;
  }

  static ae::task<std::uint32_t> nap(std::uint32_t ms) {
    co_await ae::sleep_for(std::chrono::milliseconds(ms));
    co_return ms;
  }

  static std::uint32_t toil(std::uint32_t ms) {
    const auto end = ae::now() + std::chrono::milliseconds(ms);
    while (ae::now() < end) {
    }
    return ms;
  }

  static trial::failure not_a_member() { return trial::failure{99}; }

  bool fail(trial::failure how) {
    ae::log("about to fail");
    switch (how) {
      case trial::failure::trap:
        __builtin_trap();
      case trial::failure::spin:
        while (true) {
        }
      case trial::failure::hoard:
        while (true) hoard_.emplace_back(1000, 'x');
      case trial::failure::recurse:
        return depth(0) > 0;
      case trial::failure::bad_result:
        return *refuse() > 0;
      case trial::failure::null:
        return *nowhere_ > 0;
      case trial::failure::divide:
        return ticks_ / hoard_.size() > 0;
    }
    return false;
  }

 private:
  static int depth(int so_far) {
    std::array<volatile int, 64> frame{};
    frame[0] = so_far;
    return so_far < 0 ? 0 : depth(so_far + 1) + frame[0];
  }

  std::string suffix_ = config.suffix;
  const int* volatile nowhere_ = nullptr;
  std::uint32_t count_ = 0;
  std::uint32_t ticks_ = 0;
  std::uint32_t most_marks_ = 0;
  std::map<std::uint32_t, std::uint32_t> marks_;
  std::vector<std::string> hoard_;
};

AE_SERVICE(worker);
