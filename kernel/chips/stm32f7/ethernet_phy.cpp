#include "chips/stm32f7/ethernet_phy.hpp"

#include <cstdint>

#include "base/time.hpp"
#include "chips/stm32f7/ethernet_mac.hpp"
#include "chips/stm32f7/waiting.hpp"

namespace ae::stm32f7::ethernet {
namespace {

enum phy_register : std::uint8_t {
  phy_control = 0,
  phy_status = 1,
  phy_advertisement = 4,
  phy_outcome = 31,
};

constexpr std::uint16_t phy_resetting = 1U << 15U;

// False if the MAC did not finish, which takes it 30 microseconds.
bool transfer(phy_register which, bool is_write) {
  // The bus's clock may run at 2.5 MHz at most. This divides the core's by 102.
  static_assert(core_hz >= 150'000'000 && core_hz <= 216'000'000);
  constexpr std::uint32_t clock_range = 4U << 2U;
  constexpr std::uint32_t busy = 1;
  mac[phy_command] = std::uint32_t{which} << 6U | clock_range | (is_write ? 2U : 0U) | busy;
  return holds_within(millisecond, [] { return !mac.has(phy_command, busy); });
}

// All ones if no PHY answers.
std::uint16_t read_phy(phy_register which) {
  return transfer(which, false) ? mac[phy_data] : 0xFFFF;
}

void write_phy(phy_register which, std::uint16_t value) {
  mac[phy_data] = value;
  transfer(which, true);
}

}  // namespace

void lan8742::reset() {
  is_negotiating_ = false;
  write_phy(phy_control, phy_resetting);
}

std::optional<cable_mode> lan8742::check() {
  if (!is_negotiating_) {
    if ((read_phy(phy_control) & phy_resetting) != 0) return std::nullopt;
    // 10 and 100 Mbit/s, at half and full duplex, whatever its strapping pins said.
    constexpr std::uint16_t every_mode = 0x01E1;
    constexpr std::uint16_t negotiate_afresh = 1U << 12U | 1U << 9U;
    write_phy(phy_advertisement, every_mode);
    write_phy(phy_control, negotiate_afresh);
    is_negotiating_ = true;
  }
  constexpr std::uint16_t negotiated_and_linked = 1U << 5U | 1U << 2U;
  if ((read_phy(phy_status) & negotiated_and_linked) != negotiated_and_linked) return std::nullopt;

  const std::uint16_t outcome = read_phy(phy_outcome);
  const bool is_10_megabit = (outcome & 1U << 2U) != 0;
  const bool is_100_megabit = (outcome & 1U << 3U) != 0;
  if (is_10_megabit == is_100_megabit) return std::nullopt;
  return cable_mode{.is_100_megabit = is_100_megabit, .is_full_duplex = (outcome & 1U << 4U) != 0};
}

}  // namespace ae::stm32f7::ethernet
