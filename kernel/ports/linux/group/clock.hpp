#ifndef AE_PORTS_LINUX_GROUP_CLOCK_HPP
#define AE_PORTS_LINUX_GROUP_CLOCK_HPP

#include <cstdint>

#include "base/time.hpp"

namespace ae::linux_port {

// Asking Linux for the time costs as much as a whole direct call, and the answer is in whole
// microseconds. So a reading is used again for one or two of those, by the processor's counter.
// That need not be calibrated, nor agree between cores: any jump only causes a fresh reading.
class thrifty_clock {
 public:
  void follow(micros (*source)()) {
    source_ = source;
    refresh(__builtin_ia32_rdtsc());
  }

  micros now() {
    const std::uint64_t ticks = __builtin_ia32_rdtsc();
    if (ticks - read_at_ >= shelf_life) [[unlikely]] {
      refresh(ticks);
    }
    return reading_;
  }

 private:
  static constexpr std::uint64_t shelf_life = 4096;

  [[gnu::noinline, clang::preserve_most]] void refresh(std::uint64_t ticks) {
    read_at_ = ticks;
    reading_ = source_();
  }

  micros (*source_)() = nullptr;
  std::uint64_t read_at_ = 0;
  micros reading_ = 0;
};

}  // namespace ae::linux_port

#endif
