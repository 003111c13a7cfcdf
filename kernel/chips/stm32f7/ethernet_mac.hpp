// The registers of the Ethernet MAC and its DMA.

#ifndef AE_CHIPS_STM32F7_ETHERNET_MAC_HPP
#define AE_CHIPS_STM32F7_ETHERNET_MAC_HPP

#include <cstdint>

#include "chips/stm32f7/peripheral.hpp"

namespace ae::stm32f7::ethernet {

inline constexpr std::uintptr_t base = 0x4002'8000;
inline constexpr peripheral mac{base, bus::ahb1, 25};

enum mac_register : std::uint16_t {
  configuration = 0x0000,           // MACCR
  phy_command = 0x0010,             // MACMIIAR
  phy_data = 0x0014,                // MACMIIDR
  mac_interrupt_mask = 0x003C,      // MACIMR
  address_high = 0x0040,            // MACA0HR
  address_low = 0x0044,             // MACA0LR
  receive_counters_mask = 0x010C,   // MMCRIMR
  transmit_counters_mask = 0x0110,  // MMCTIMR
  dma_bus_mode = 0x1000,            // DMABMR
  dma_transmit_demand = 0x1004,     // DMATPDR
  dma_receive_demand = 0x1008,      // DMARPDR
  dma_receive_list = 0x100C,        // DMARDLAR
  dma_transmit_list = 0x1010,       // DMATDLAR
  dma_status = 0x1014,              // DMASR
  dma_operation = 0x1018,           // DMAOMR
  dma_interrupts = 0x101C,          // DMAIER
};

}  // namespace ae::stm32f7::ethernet

#endif
