#include <cstdio>

#include "service.hpp"

class blocker : public ae::service {
 public:
  static constexpr std::size_t fiber_stack = 4096;

  float descend(std::uint32_t levels) {
    if (levels == 0) return 0;
    const float half = static_cast<float>(levels) / 2;
    ae::wait(deps.helper.count());
    const float below = descend(levels - 1);
    ae::wait(ae::sleep_for(1ms));
    return below + half;
  }

  ae::result<std::uint32_t> count() { return ae::wait(deps.helper.count()); }

  // Two fibers, started by a third, wait inside the library's sort and each keep their own locals.
  static std::string interleave() {
    std::string order;
    const auto sort = [&order](char name) {
      std::array<double, 3> values{2.5, 0.5, 1.5};
      std::ranges::sort(values, [&](double a, double b) {
        if (order.size() < 4) order += name;
        ae::wait(ae::sleep_for(1ms));
        return a < b;
      });
      std::array<char, 32> text{};
      std::snprintf(text.data(), text.size(), " %c%.1f", name, values[name - 'a']);
      return std::string(text.data());
    };
    const auto [a, b] = *ae::wait(
        ae::when_all(ae::fiber([&] { return sort('a'); }), ae::fiber([&] { return sort('b'); })));
    return order + *a + *b;
  }

  ae::task<std::string> cancel() {
    std::string story;
    const auto naps = [&] {
      while (ae::wait(ae::sleep_for(100ms))) story += "nap ";
      if (ae::wait(deps.helper.count()).error() == ae::error::timeout) story += "unsent ";
    };
    const auto ended = co_await ae::with_timeout(250ms, ae::fiber(naps));
    co_return story + (ended ? "ended" : "cancelled");
  }

  static ae::task<bool> start_with(std::uint32_t stack) {
    return ae::fiber([] { return true; }, stack);
  }

  static std::uint32_t overflow() { return sink(0); }

  static ae::task<bool> wait_outside() { co_return ae::wait(ae::sleep_for(1ms)).has_value(); }

 private:
  // Each frame is larger than the whole stack's margin on a board, and is hardly written to.
  static std::uint32_t sink(std::uint32_t depth) {
    std::array<volatile std::uint32_t, 500> frame;
    frame[depth % frame.size()] = depth;
    return depth == UINT32_MAX ? 0 : sink(depth + 1) + frame[depth % frame.size()];
  }
};

AE_SERVICE(blocker);
