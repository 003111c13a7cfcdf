#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "service.hpp"

// Static, so that a count tells whether a start copied the data and ran the constructors.
std::uint32_t counted = 100;
std::vector<std::uint32_t> steps = {1};

volatile bool goes_on = true;

[[gnu::noinline]] int recurse(int depth) {
  std::array<volatile int, 16> frame;
  for (volatile int& word : frame) word = depth;
  return goes_on ? recurse(depth + 1) + frame[0] : 0;
}

class worker : public ae::service {
 public:
  std::uint32_t count() { return counted += steps.at(0); }

  float iterate(float start, std::uint32_t rounds) {
    float x = start;
    for (std::uint32_t round = 0; round < rounds; ++round) x = 3.875F * x * (1 - x);
    return x;
  }

  double calculate(double real, std::int64_t numerator, std::int64_t denominator) {
    const std::int64_t quotient = numerator / denominator;
    return std::sqrt(real) + static_cast<double>(quotient);
  }

  ae::task<std::uint32_t> nap(std::uint32_t milliseconds) {
    const auto start = ae::now();
    co_await ae::sleep_for(std::chrono::milliseconds(milliseconds));
    ae::log("slept for", milliseconds);
    co_return static_cast<std::uint32_t>(std::chrono::microseconds(ae::now() - start).count());
  }

  std::vector<std::uint8_t> reverse(std::span<const std::uint8_t> data) {
    return {data.rbegin(), data.rend()};
  }

  bool suffer(trial::mishap what) {
    if (what == trial::mishap::trap) __builtin_trap();
    if (what == trial::mishap::overflow_stack) return recurse(0) > 0;
    while (goes_on) {
      if (what == trial::mishap::exhaust_heap) steps.push_back(1);
    }
    return true;
  }
};

AE_SERVICE(worker);
