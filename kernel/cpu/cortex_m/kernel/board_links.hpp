#ifndef AE_CPU_CORTEX_M_KERNEL_BOARD_LINKS_HPP
#define AE_CPU_CORTEX_M_KERNEL_BOARD_LINKS_HPP

#include <array>
#include <span>

#include "node/links/link.hpp"
#include "node/links/serial_line.hpp"
#include "node/table.hpp"

namespace ae::kernel {
class node;
}

namespace ae::cortex_m {

// Starts the hardware of one row of the table. The link lasts as long as the node.
using link_opener = kernel::link& (*)(const kernel::table& plan, const kernel::link_row& row);

kernel::link& open_xbee(const kernel::table& plan, const kernel::link_row& row);
// These two are defined by the chips that have the hardware.
kernel::link& open_radio(const kernel::table& plan, const kernel::link_row& row);
kernel::link& open_udp(const kernel::table& plan, const kernel::link_row& row);
// For a sleeper, once its radio is open.
void switch_radio(bool on);

// Besides its console, a board has one link of each kind at most.
inline constexpr std::size_t link_limit = 3;

// Defined by the node's generated C++, in the order of the table's rows. No other driver is linked.
extern const std::array<link_opener, link_limit> these_links;

// All that a board talks through: the console, which it shares with its owner, and its other links.
class board_links final : kernel::byte_sink {
 public:
  explicit board_links(const kernel::table& plan);

  void send_frame(kernel::hop to, byte_view head, byte_view body);
  void send_owner(byte_view head, byte_view body);

  // One packet from each at most, so that a busy link cannot starve the groups. False if none had.
  bool deliver_to(kernel::node& node);
  // Does what is due, and returns when there will be more.
  micros poll();

 private:
  void put(std::uint8_t byte) override;
  bool read_console(kernel::node& node);

  const kernel::table& plan_;
  std::span<const kernel::link_row> rows_;
  std::array<kernel::link*, link_limit> links_{};
  kernel::serial_reader console_;
};

}  // namespace ae::cortex_m

#endif
