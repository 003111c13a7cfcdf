#include "ports/vm/devices/machine_links.hpp"

#include <algorithm>
#include <optional>

#include "net/card_link.hpp"
#include "node/node.hpp"
#include "ports/vm/devices/console.hpp"
#include "ports/vm/devices/notices.hpp"
#include "ports/vm/devices/virtio/network_card.hpp"

namespace ae::vm {
namespace {

// By address, since a bus has them in an order of its own, and QEMU's default addresses count up.
std::vector<virtio::network_card*> open_cards(const virtio::device_list& devices) {
  std::vector<virtio::network_card*> cards;
  for (virtio::device* each : devices) {
    if (!each->is(virtio::device_type::network)) continue;
    virtio::network_card* const card = virtio::network_card::open(*each);
    if (card == nullptr) continue;
    cards.insert(std::ranges::upper_bound(cards, card->address(), {}, &net::card::address), card);
  }
  return cards;
}

}  // namespace

machine_links::machine_links(const kernel::table& plan, const virtio::device_list& devices)
    : console_(plan.message_limit + sizeof(kernel::sealed_owner_head)) {
  if (plan.links().empty()) return;
  for (virtio::network_card* card : open_cards(devices)) {
    const kernel::link_row& row = plan.links()[networks_.size()];
    card->start();
    networks_.push_back({row.id, new net::card_link(*card, plan.node, plan.settings_of(row))});
    if (networks_.size() == plan.links().size()) return;
  }
  notices::add(
      "A udp network has no card, so its calls will fail. Give QEMU one `-device "
      "virtio-net-device` (on pc, virtio-net-pci) for each.");
}

void machine_links::send_frame(kernel::hop to, byte_view head, byte_view body) {
  for (const network& each : networks_) {
    if (each.id == to.link) each.link->send(to.neighbour, head, body);
  }
  due_ = 0;
}

void machine_links::send_owner(byte_view head, byte_view body) {
  write_packet(*this, kernel::serial_channel::owner, head, body);
}

bool machine_links::deliver_news(kernel::node& node) {
  has_news = false;
  notices::report_to(node.owner());
  bool had_any = read_console(node);
  for (const network& each : networks_) {
    due_ = 0;
    const std::optional<kernel::arrival> arrived = each.link->receive();
    if (!arrived) continue;
    node.receive_frame({.link = each.id, .neighbour = arrived->neighbour}, arrived->frame);
    had_any = true;
  }
  has_news |= had_any;
  return had_any;
}

void machine_links::poll_networks() {
  const micros time = now();
  due_ = never;
  for (const network& each : networks_) due_ = std::min(due_, each.link->poll(time));
  // That is how a link says that it has left frames unread.
  has_news |= due_ <= time;
}

void machine_links::put(std::uint8_t byte) { console::put(byte); }

bool machine_links::read_console(kernel::node& node) {
  while (const std::optional<std::uint8_t> byte = console::take()) {
    const std::optional<kernel::serial_packet> packet = console_.feed(*byte);
    if (!packet) continue;
    if (packet->channel == kernel::serial_channel::owner) node.receive_owner(packet->payload);
    return true;
  }
  return false;
}

}  // namespace ae::vm
