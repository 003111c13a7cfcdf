// The Ethernet MAC, joined by RMII to its PHY, as the board's udp link. It never flushes the
// transmit FIFO, stores each frame whole before sending it and computes no IP checksum, which keeps
// clear of the MAC's errata about those.

#include <array>
#include <cstdint>
#include <span>

#include "chips/stm32f7/drivers.hpp"
#include "chips/stm32f7/ethernet_mac.hpp"
#include "chips/stm32f7/ethernet_phy.hpp"
#include "chips/stm32f7/ethernet_rings.hpp"
#include "chips/stm32f7/pins.hpp"
#include "chips/stm32f7/waiting.hpp"
#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/kernel/board_links.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "net/card_link.hpp"

namespace ae::stm32f7::ethernet {
namespace {

constexpr std::size_t rmii_pin_count = 9;
constexpr std::uint32_t mac_resetting = 1;
constexpr std::uint32_t frame_received = 1U << 16U | 1U << 6U;  // With its summary bit.

// An erratum: a write is lost if it follows another to the same register within four cycles of the
// PHY's clocks, which may run at 2.5 MHz.
void write_slowly(mac_register which, std::uint32_t value) {
  mac[which] = value;
  mac.settle(which);
  wait_at_least(4);
}

// A locally administered address. The node's id is in it for emulators, whose chips are all alike.
net::mac_address address_for(std::uint32_t node) {
  constexpr registers unique_id{0x1FF0'F420};
  std::uint64_t hash = node;
  for (const std::uint32_t offset : {0, 4, 8}) {
    hash = (hash ^ unique_id[offset]) * 0x9E37'79B9'7F4A'7C15;
    hash ^= hash >> 32U;
  }
  net::mac_address address{0x02};
  net::gather({bytes_of(hash).first(address.size() - 1)}, std::span(address).subspan(1));
  return address;
}

// RMII must be chosen before the MAC has a clock, or leaves its reset.
void power_up(std::span<const std::uint32_t> pins) {
  constexpr peripheral system_configuration{0x4001'3800, bus::apb2, 14};
  constexpr std::uint32_t peripheral_mode = 0x04;
  constexpr std::uint32_t rmii = 1U << 23U;
  system_configuration.power_on();
  system_configuration.set(peripheral_mode, rmii);
  system_configuration.settle(peripheral_mode);

  for (const std::uint32_t pin : pins) {
    connect_pin(pin, {.function = 11, .speed = pin_speed::highest});
  }
  // The MAC itself, its transmitter and its receiver.
  for (const std::uint8_t gate : {25, 26, 27}) peripheral(base, bus::ahb1, gate).power_on();
  mac.reset();
  mac.set(dma_bus_mode, mac_resetting);
}

void configure(const net::mac_address& address) {
  // Unless masked, the frame counters interrupt once they are half full, and never stop.
  mac[receive_counters_mask] = 1U << 17U | 1U << 6U | 1U << 5U;
  mac[transmit_counters_mask] = 1U << 21U | 1U << 15U | 1U << 14U;
  mac[mac_interrupt_mask] = 1U << 9U | 1U << 3U;

  // The filter's default passes this address and broadcasts. Writing the low word applies both.
  std::array<std::uint32_t, 2> words{};
  net::gather({address}, writable_bytes_of(words));
  write_slowly(address_high, 1U << 31U | words[1]);
  write_slowly(address_low, words[0]);

  constexpr std::uint32_t aligned_bursts_of_32 = 1U << 25U | 1U << 16U | 32U << 8U;
  write_slowly(dma_bus_mode, aligned_bursts_of_32);
  set_up_rings();
  mac[dma_interrupts] = frame_received;
}

// It runs on when the cable goes, so that no frame waits inside it, to be sent much too late.
void run_at(cable_mode mode) {
  constexpr std::uint32_t reserved = 1U << 15U;
  constexpr std::uint32_t transmit_and_receive = 1U << 3U | 1U << 2U;
  const std::uint32_t setting =
      reserved | (mode.is_100_megabit ? 1U << 14U : 0) | (mode.is_full_duplex ? 1U << 11U : 0);
  write_slowly(configuration, setting);
  write_slowly(configuration, setting | transmit_and_receive);

  constexpr std::uint32_t whole_frames = 1U << 25U | 1U << 21U;
  constexpr std::uint32_t both_started = 1U << 13U | 1U << 1U;
  if (!mac.has(dma_operation, both_started)) write_slowly(dma_operation, whole_frames);
  write_slowly(dma_operation, whole_frames | both_started);
}

void on_frame_interrupt() {
  constexpr registers interrupts_off{0xE000'E180};
  interrupts_off[4 * (ethernet_interrupt / 32)] = 1U << (ethernet_interrupt % 32);
  cortex_m::barrier();
  chip::has_news = true;
}

class mac_card final : public net::card {
 public:
  mac_card(std::uint32_t node, std::span<const std::uint32_t> pins) : address_(address_for(node)) {
    ethernet_handler = on_frame_interrupt;
    power_up(pins);
  }

  net::mac_address address() const override { return address_; }

  bool check_cable() override {
    if (!is_configured_) {
      // The reset ends only once the PHY gives its clock. The node runs on without.
      if (mac.has(dma_bus_mode, mac_resetting)) return false;
      configure(address_);
      phy_.reset();
      is_configured_ = true;
    }
    const std::optional<cable_mode> mode = phy_.check();
    if (mode && !is_connected_) run_at(*mode);
    is_connected_ = mode.has_value();
    return is_connected_;
  }

  void send(net::parts frame) override {
    if (is_connected_) queue_frame(frame);
  }

  // The interrupt is on only while the ring is empty, so a flood costs the groups no interrupts.
  std::optional<byte_view> receive() override {
    if (!is_configured_) return std::nullopt;
    if (const std::optional<byte_view> frame = take_frame()) return frame;
    mac[dma_status] = frame_received;
    mac.settle(dma_status);
    // One may have come before that write.
    if (const std::optional<byte_view> frame = take_frame()) return frame;
    cortex_m::enable_interrupt(ethernet_interrupt);
    return std::nullopt;
  }

  micros now() override { return chip::now(); }
  std::uint32_t random() override { return chip::random(); }

 private:
  net::mac_address address_;
  lan8742 phy_;
  bool is_configured_ = false;
  bool is_connected_ = false;
};

}  // namespace
}  // namespace ae::stm32f7::ethernet

// The row's settings are the RMII pins, then what `card_link` reads.
ae::kernel::link& ae::cortex_m::open_udp(const kernel::table& plan, const kernel::link_row& row) {
  using stm32f7::ethernet::rmii_pin_count;
  const std::span<const std::uint32_t> settings = plan.settings_of(row);
  auto* const card = new stm32f7::ethernet::mac_card(plan.node, settings.first(rmii_pin_count));
  return *new net::card_link(*card, plan.node, settings.subspan(rmii_pin_count));
}
