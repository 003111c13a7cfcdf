// A master that holds the clock low until it is served, so being preempted loses nothing.
//
// It keeps clear of this block's errata: it runs from the bus's own clock, which is fast enough to
// sample and cannot stall a transmission; it uses neither reload mode nor 10-bit addresses; and it
// pays no heed to the bus error flag, which a master can raise for no reason.

#include <array>

#include "chips/stm32f7/pins.hpp"
#include "chips/stm32f7/waiting.hpp"
#include "library/hardware.hpp"

namespace ae::stm32f7 {
namespace {

// Slow sensors hold the clock for most of this while they measure.
constexpr std::uint32_t longest_stretch_micros = 100'000;

class i2c_master {
 public:
  i2c_master(hardware::route scl, hardware::route sda)
      : block_(0x4000'5000U + (0x400U * scl.unit), bus::apb1,
               static_cast<std::uint8_t>(20 + scl.unit)),
        scl_(scl),
        sda_(sda) {}

  void restart() const {
    constexpr std::uint32_t enabled = 1;
    // In ninths of 2 us, from 54 MHz: 24 low, 21 high, 2 to hold the data and 6 to set it up.
    constexpr std::uint32_t at_100_khz = 11U << 28U | 5U << 20U | 2U << 16U | 20U << 8U | 23U;
    block_.power_on();
    block_.reset();
    free_the_bus();
    connect(pin_mode::alternate);
    block_[timing] = at_100_khz;
    block_[control] = enabled;
  }

  [[nodiscard]] bool transfer(std::uint8_t address, std::span<const std::uint8_t> out,
                              std::span<std::uint8_t> in) const {
    if (!is_idle()) restart();
    if (!is_idle()) return false;
    const bool went_through = (out.empty() || send(address, out, in.empty())) &&
                              (in.empty() || receive(address, in)) && comes(stopped);
    // After a refusal the master sends a stop by itself. Anything else leaves the bus in doubt.
    const bool is_orderly = went_through || (block_.has(status, refused) && arrives(stopped));
    if (!is_orderly) restart();
    block_[clear_flags] = refused | stopped;
    block_[status] = transmitter_empty;  // Drops a byte that was never sent.
    return went_through;
  }

 private:
  static constexpr std::uint32_t control = 0x00;
  static constexpr std::uint32_t request = 0x04;
  static constexpr std::uint32_t timing = 0x10;
  static constexpr std::uint32_t status = 0x18;
  static constexpr std::uint32_t clear_flags = 0x1C;
  static constexpr std::uint32_t received = 0x24;
  static constexpr std::uint32_t to_send = 0x28;

  static constexpr std::uint32_t reading = 1U << 10U;
  static constexpr std::uint32_t start = 1U << 13U;
  static constexpr std::uint32_t then_stop = 1U << 25U;

  static constexpr std::uint32_t transmitter_empty = 1U << 0U;
  static constexpr std::uint32_t wants_byte = 1U << 1U;
  static constexpr std::uint32_t has_byte = 1U << 2U;
  static constexpr std::uint32_t refused = 1U << 4U;
  static constexpr std::uint32_t stopped = 1U << 5U;
  static constexpr std::uint32_t all_sent = 1U << 6U;
  static constexpr std::uint32_t lost_the_bus = 1U << 9U;
  static constexpr std::uint32_t busy = 1U << 15U;

  [[nodiscard]] bool is_idle() const {
    return !block_.has(status, busy) && is_pin_high(scl_.at) && is_pin_high(sda_.at);
  }

  [[nodiscard]] bool arrives(std::uint32_t any_of) const {
    return holds_within(longest_stretch_micros, [&] { return block_.has(status, any_of); });
  }

  [[nodiscard]] bool comes(std::uint32_t flag) const {
    constexpr std::uint32_t failed = refused | lost_the_bus;
    return arrives(flag | failed) && !block_.has(status, failed);
  }

  void begin(std::uint32_t address, std::size_t count, std::uint32_t options) const {
    block_[request] = address << 1U | count << 16U | options | start;
  }

  [[nodiscard]] bool send(std::uint8_t address, std::span<const std::uint8_t> bytes,
                          bool is_last) const {
    begin(address, bytes.size(), is_last ? then_stop : 0);
    for (const std::uint8_t byte : bytes) {
      if (!comes(wants_byte)) return false;
      block_[to_send] = byte;
    }
    return is_last || comes(all_sent);
  }

  [[nodiscard]] bool receive(std::uint8_t address, std::span<std::uint8_t> bytes) const {
    begin(address, bytes.size(), reading | then_stop);
    for (std::uint8_t& byte : bytes) {
      if (!comes(has_byte)) return false;
      byte = static_cast<std::uint8_t>(block_[received]);
    }
    return true;
  }

  void connect(pin_mode mode) const {
    for (const hardware::route& line : {scl_, sda_}) {
      port_of(line.at).power_on();
      drive_pin(line.at, true);
      connect_pin(
          line.at,
          {.mode = mode, .function = line.function, .pull = pin_pull::up, .is_open_drain = true});
    }
  }

  // A target that was cut off in mid-byte holds the data line low. Nine clocks see any byte out,
  // and a start and a stop then put every target back to idle.
  void free_the_bus() const {
    const auto hold = [](const hardware::route& line, bool is_high) {
      drive_pin(line.at, is_high);
      wait_at_least(5);
    };
    connect(pin_mode::output);
    hold(scl_, true);
    for (unsigned pulse = 0; pulse < 9 && !is_pin_high(sda_.at); ++pulse) {
      hold(scl_, false);
      hold(scl_, true);
    }
    hold(sda_, false);
    hold(sda_, true);
  }

  peripheral block_;
  hardware::route scl_;
  hardware::route sda_;
};

struct bus_lines {
  hardware::route scl;
  hardware::route sda;
};

// Of I2C1 to I2C4.
std::array<bus_lines, 4> buses;

}  // namespace
}  // namespace ae::stm32f7

namespace ae::hardware {

void start_i2c(route scl, route sda) {
  stm32f7::buses[scl.unit - 1U] = {.scl = scl, .sda = sda};
  stm32f7::i2c_master(scl, sda).restart();
}

bool transfer_i2c(std::uint8_t unit, std::uint8_t address, std::span<const std::uint8_t> out,
                  std::span<std::uint8_t> in) {
  const auto& [scl, sda] = stm32f7::buses[unit - 1U];
  return stm32f7::i2c_master(scl, sda).transfer(address, out, in);
}

}  // namespace ae::hardware
