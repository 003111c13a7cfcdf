#ifndef AE_CHIPS_NRF52_BOARD_HPP
#define AE_CHIPS_NRF52_BOARD_HPP

#include <cstdint>

namespace ae::nrf52 {

// All that tells one nRF52 board from another. A pin is 32 * port + number.
struct board {
  std::uint8_t console_tx;
  std::uint8_t console_rx;
};

// Defined by the node's generated C++.
extern const board this_board;

}  // namespace ae::nrf52

#endif
