#include "cpu/cortex_m/kernel/board_links.hpp"

#include <algorithm>

#include "cpu/cortex_m/kernel/chip.hpp"
#include "node/links/xbee_link.hpp"
#include "node/node.hpp"

namespace ae::cortex_m {

kernel::link& open_xbee(const kernel::table& plan, const kernel::link_row& row) {
  const std::span<const std::uint32_t> pins = plan.settings_of(row);
  return *new kernel::xbee_link(chip::open_uart(pins[0], pins[1]), plan.node);
}

board_links::board_links(const kernel::table& plan)
    : plan_(plan),
      rows_(plan.links()),
      console_(plan.message_limit + sizeof(kernel::sealed_owner_head)) {
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    links_[index] = &these_links[index](plan, rows_[index]);
  }
}

void board_links::send_frame(kernel::hop to, byte_view head, byte_view body) {
  if (to.link == plan_.console_link) write_packet(*this, kernel::serial_channel::link, head, body);
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    if (to.link == rows_[index].id) links_[index]->send(to.neighbour, head, body);
  }
}

void board_links::send_owner(byte_view head, byte_view body) {
  write_packet(*this, kernel::serial_channel::owner, head, body);
}

bool board_links::deliver_to(kernel::node& node) {
  bool had_any = false;
  if (chip::has_news) {
    chip::has_news = false;
    had_any = read_console(node);
    if (had_any) chip::has_news = true;  // Another packet may be behind that one.
  }
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const std::optional<kernel::arrival> arrived = links_[index]->receive();
    if (!arrived) continue;
    node.receive_frame({.link = rows_[index].id, .neighbour = arrived->neighbour}, arrived->frame);
    had_any = true;
  }
  return had_any;
}

micros board_links::poll() {
  micros next = never;
  for (kernel::link* link : std::span(links_).first(rows_.size())) {
    next = std::min(next, link->poll(chip::now()));
  }
  return next;
}

void board_links::put(std::uint8_t byte) { chip::console_put(byte); }

bool board_links::read_console(kernel::node& node) {
  while (const std::optional<std::uint8_t> byte = chip::console_take()) {
    const std::optional<kernel::serial_packet> packet = console_.feed(*byte);
    if (!packet) continue;
    if (packet->channel == kernel::serial_channel::owner) {
      node.receive_owner(packet->payload);
    } else {
      node.receive_frame({.link = plan_.console_link, .neighbour = 0}, packet->payload);
    }
    return true;
  }
  return false;
}

}  // namespace ae::cortex_m
