#include "service.hpp"

class client : public ae::service {
 public:
  void start(std::uint32_t stream, std::uint32_t workers, std::uint32_t size, bool is_ordered) {
    is_running_ = true;
    for (; working_ < workers; ++working_) {
      ae::spawn([=, this] { return keep_calling(stream, size, is_ordered); });
    }
  }

  std::uint32_t made() const { return report_.made; }

  ae::task<steady::report> stop() {
    is_running_ = false;
    while (working_ > 0) co_await ae::sleep_for(1ms);
    co_return std::exchange(report_, {});
  }

  ae::task<ae::result<>> relay(std::uint32_t stream, std::uint32_t number) {
    co_return co_await deps.server.work(stream, number, {}, false);
  }

  std::uint32_t version() const { return config.version; }

  ae::task<std::uint8_t> hold() {
    const std::array<std::uint8_t, 1> data{7};
    co_return co_await deps.server.hold(data);
  }

  ae::task<bool> has_lane() {
    ae::buffer data(large);
    auto held = deps.server.hold(data);
    *data.begin() = 1;
    co_await deps.server.release();
    const auto seen = co_await held;
    if (!seen) co_return seen.error();
    co_return *seen == 1;
  }

 private:
  static constexpr std::size_t large = 2000;

  ae::task<> keep_calling(std::uint32_t stream, std::uint32_t size, bool is_ordered) {
    ae::buffer data(size);
    while (is_running_) {
      const std::uint32_t number = report_.made++;
      std::ranges::fill(data, number % 256);
      const auto done =
          co_await ae::within(60s, deps.server).work(stream, number, data, is_ordered);
      if (done) continue;
      if (report_.errors.size() < 10)
        report_.errors.push_back(static_cast<std::uint32_t>(done.error()));
      co_await ae::sleep_for(1ms);
    }
    --working_;
  }

  steady::report report_{};
  std::uint32_t working_ = 0;
  bool is_running_ = false;
};

AE_SERVICE(client);
