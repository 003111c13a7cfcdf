#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "service.hpp"

using isolation::abuse;
using isolation::sight;
using bytes = std::span<const std::uint8_t>;

namespace {

std::uint32_t address_of(const volatile void* object) {
  return reinterpret_cast<std::uintptr_t>(object);
}

sight sight_of(bytes data) {
  return {address_of(data.data()), data.size(), std::accumulate(data.begin(), data.end(), 0U)};
}

// Takes r4 to r12, lr and s0 to s31 from `words`, counts down, and puts them back there.
[[gnu::naked]] void count_down_holding(std::uint32_t* /*words*/, std::uint32_t /*rounds*/) {
  asm("push {r4-r12, lr}\n"
      "vpush {s16-s31}\n"
      "ldm r0!, {r4-r12, lr}\n"
      "vldm r0, {s0-s31}\n"
      "1: subs r1, #1\n"
      "bne 1b\n"
      "vstm r0, {s0-s31}\n"
      "stmdb r0, {r4-r12, lr}\n"
      "vpop {s16-s31}\n"
      "pop {r4-r12, pc}");
}

// Each starts from bytes that hold their own index, and must change just those of its run.
std::uint32_t wrong_copies_of(std::size_t size, std::size_t to, std::size_t from) {
  alignas(4) std::array<std::uint8_t, 128> memory{};
  const auto is_wrong = [&](auto change, auto expected) {
    std::iota(memory.begin(), memory.end(), 0);
    bool is_right = change(&memory[to]) == &memory[to];
    for (std::size_t at = 0; at < memory.size(); ++at) {
      is_right = is_right && memory[at] == (at - to < size ? expected(at - to) : at);
    }
    return is_right ? 0 : 1;
  };
  return is_wrong([&](void* run) { return std::memcpy(run, &memory[64 + from], size); },
                  [&](std::size_t index) { return 64 + from + index; }) +
         is_wrong([&](void* run) { return std::memmove(run, &memory[from], size); },
                  [&](std::size_t index) { return from + index; }) +
         is_wrong([&](void* run) { return std::memset(run, static_cast<int>(0x180 + from), size); },
                  [&](std::size_t /*index*/) { return 0x80 + from; });
}

}  // namespace

class keeper : public ae::service {
 public:
  std::uint32_t count() { return ++counted_; }

  static std::uint32_t count_in_thread() {
    thread_local std::uint32_t first = 100;
    thread_local std::vector<bool> calls;
    calls.push_back(true);
    return ++first == 100 + calls.size() ? first : 0;
  }

  static std::uint32_t wrong_copies() {
    std::uint32_t wrong = 0;
    for (const std::size_t size : {0, 1, 3, 4, 7, 23, 24, 29, 48, 55}) {
      for (std::size_t to = 0; to < 6; ++to) {
        for (std::size_t from = 0; from < 6; ++from) wrong += wrong_copies_of(size, to, from);
      }
    }
    return wrong;
  }

  isolation::places locate() const {
    return {address_of(&counted_), reinterpret_cast<std::uintptr_t>(sight_of),
            address_of(__builtin_frame_address(0))};
  }

  static std::uint32_t peek(std::uint32_t address) {
    return *reinterpret_cast<volatile std::uint32_t*>(address);
  }

  static bool poke(std::uint32_t address, std::uint32_t value) {
    *reinterpret_cast<volatile std::uint32_t*>(address) = value;
    return true;
  }

  static ae::task<std::uint32_t> nap(std::uint32_t milliseconds) {
    const auto start = ae::now();
    co_await ae::sleep_for(std::chrono::milliseconds(milliseconds));
    co_return static_cast<std::uint32_t>((ae::now() - start).count());
  }

  static bool churn(std::uint32_t pattern, std::uint32_t rounds) {
    std::array<std::uint32_t, 42> before{};
    std::iota(before.begin(), before.end(), pattern);
    auto after = before;
    ae::log("churning");
    count_down_holding(after.data(), rounds);
    ae::log("churned");
    return after == before;
  }

  std::span<const std::uint32_t> registers() {
    asm volatile("vstm %0, {s0-s31}" ::"r"(registers_.data()) : "memory");
    asm volatile("vmrs %0, fpscr" : "=r"(registers_.back()));
    asm volatile("vmsr fpscr, %0" ::"r"(0xF0C0'009F));
    return registers_;
  }

  static std::vector<sight> look(bytes first, std::uint32_t between, bytes second) {
    std::vector<sight> seen = {sight_of(first), sight_of(second)};
    seen[1].sum += between;
    return seen;
  }

  std::uint32_t misuse(bytes data, abuse how) {
    kept_ = const_cast<std::uint8_t*>(data.data());
    if (how == abuse::write) kept_[0] = 1;
    if (how == abuse::read_before) return kept_[-1];
    // Reads on for as long as it finds nothing but zeros.
    for (std::size_t at = data.size(); how == abuse::read_after; ++at) {
      if (kept_[at] != 0) return at;
    }
    return kept_[0];
  }

  std::uint32_t read_kept() { return kept_[0]; }

  ae::task<bool> hold(bytes data) {
    ++holding_;
    while (!is_released_) co_await ae::sleep_for(20ms);
    seen_.push_back(sight_of(data));
    --holding_;
    co_return true;
  }

  ae::task<std::vector<sight>> release() {
    is_released_ = true;
    while (holding_ > 0) co_await ae::sleep_for(20ms);
    is_released_ = false;
    co_return std::exchange(seen_, {});
  }

 private:
  std::uint32_t counted_ = 0;
  std::array<std::uint32_t, 33> registers_{};
  volatile std::uint8_t* kept_ = nullptr;
  std::uint32_t holding_ = 0;
  bool is_released_ = false;
  std::vector<sight> seen_;
};

AE_SERVICE(keeper);
