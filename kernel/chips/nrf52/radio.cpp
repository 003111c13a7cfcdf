// The chip's own radio, in Nordic's 1 Mbit mode. It listens unless it is sending or asleep.
// docs/internals/protocols.md has the packet.

#include <algorithm>
#include <array>

#include "chips/nrf52/drivers.hpp"
#include "chips/nrf52/peripheral.hpp"
#include "cpu/cortex_m/kernel/board_links.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "cpu/cortex_m/kernel/image.hpp"
#include "cpu/cortex_m/kernel/interrupt_ring.hpp"

namespace ae::nrf52 {
namespace {

struct radio_settings {
  std::uint32_t channel;
  std::uint32_t base_address;
  std::uint32_t prefix;
  std::uint32_t crc_seed;
};

struct radio_packet {
  static constexpr std::size_t length_limit = 255;
  static constexpr std::size_t ids_size = 2 * sizeof(std::uint32_t);

  std::array<std::uint8_t, 3> padding;
  std::uint8_t length;  // Of what follows. The radio is pointed here.
  std::uint32_t to;
  std::uint32_t from;
  std::array<std::uint8_t, length_limit - ids_size> frame;
};

class radio_link final : public kernel::link {
 public:
  explicit radio_link(std::uint32_t node) : node_(node), dice_(chip::random()) {}

  void start(const radio_settings& network) {
    radio[power] = 0;
    radio[power] = 1;
    radio[frequency] = network.channel;
    radio[mode_options] = fast_ramp_up;
    radio[packet_fields] = length_of_8_bits;
    radio[packet_options] = whitened | base_of_4_bytes | radio_packet::length_limit;
    radio[base_address] = network.base_address;
    radio[prefix] = network.prefix;
    radio[addresses_heard] = 1;
    // A CRC over the address can fail on sound packets (errata 143 and 245). The seed stands in.
    radio[crc_options] = crc_of_3_bytes | crc_skips_address;
    radio[crc_polynomial] = bluetooth_polynomial;
    radio[crc_seed] = network.crc_seed;
    // Always by way of being disabled, or turning round makes stray emissions (erratum 204).
    radio[shortcuts] = start_when_ready | disable_at_end;
    radio.interrupt_on(event_disabled);
    listen();
  }

  // With no power it forgets its settings, so only `start` brings it back.
  static void stop() {
    const cortex_m::critical_section held_back;
    radio.ignore(event_disabled);
    radio.trigger(task_disable);
    radio.await(event_disabled);
    radio.clear(event_disabled);
    radio[power] = 0;
  }

  // Returns once the packet has left, which takes 3 ms at most on a quiet channel and 18 on any.
  void send(std::uint32_t neighbour, byte_view head, byte_view body) override {
    const std::size_t size = head.size() + body.size();
    if (size > outgoing_.frame.size()) return;
    outgoing_.length = radio_packet::ids_size + size;
    outgoing_.to = neighbour;
    outgoing_.from = node_;
    std::ranges::copy(body, std::ranges::copy(head, outgoing_.frame.begin()).out);

    for (unsigned attempt = 1; attempt <= attempt_limit; ++attempt) {
      back_off(attempt == 1 ? first_back_off : later_back_off);
      // Noise that never ends, such as Wi-Fi nearby, may still be weaker than we are.
      const bool may_talk = attempt == attempt_limit || is_quiet();
      if (may_talk && try_to_transmit()) break;
    }
    cortex_m::sleep_until([this] { return !is_sending_; });
  }

  std::optional<kernel::arrival> receive() override {
    if (is_oldest_lent_) arrived_.pop();
    is_oldest_lent_ = !arrived_.is_empty();
    if (!is_oldest_lent_) return std::nullopt;
    const radio_packet& packet = arrived_.oldest();
    return kernel::arrival{packet.from,
                           byte_view(packet.frame).first(packet.length - radio_packet::ids_size)};
  }

  void on_interrupt() {
    if (!radio.has(event_disabled)) return;
    const bool is_ours = !is_sending_ && radio[crc_is_right] != 0 &&
                         incoming_.length >= radio_packet::ids_size && incoming_.to == node_;
    if (is_ours && !arrived_.is_full()) {
      arrived_.vacant() = incoming_;
      arrived_.push();
      chip::has_news = true;
    }
    is_sending_ = false;
    listen();
  }

 private:
  static constexpr std::uint32_t task_transmit = 0x000;
  static constexpr std::uint32_t task_receive = 0x004;
  static constexpr std::uint32_t task_disable = 0x010;
  static constexpr std::uint32_t task_measure = 0x014;
  static constexpr std::uint32_t event_address = 0x104;
  static constexpr std::uint32_t event_disabled = 0x110;
  static constexpr std::uint32_t event_measured = 0x11C;
  static constexpr std::uint32_t shortcuts = 0x200;
  static constexpr std::uint32_t crc_is_right = 0x400;
  static constexpr std::uint32_t packet_address = 0x504;
  static constexpr std::uint32_t frequency = 0x508;
  static constexpr std::uint32_t packet_fields = 0x514;
  static constexpr std::uint32_t packet_options = 0x518;
  static constexpr std::uint32_t base_address = 0x51C;
  static constexpr std::uint32_t prefix = 0x524;
  static constexpr std::uint32_t addresses_heard = 0x530;
  static constexpr std::uint32_t crc_options = 0x534;
  static constexpr std::uint32_t crc_polynomial = 0x538;
  static constexpr std::uint32_t crc_seed = 0x53C;
  static constexpr std::uint32_t minus_dbm = 0x548;
  static constexpr std::uint32_t mode_options = 0x650;
  static constexpr std::uint32_t power = 0xFFC;

  static constexpr std::uint32_t start_when_ready = 1U << 0U;
  static constexpr std::uint32_t disable_at_end = 1U << 1U;
  static constexpr std::uint32_t fast_ramp_up = 0x201;
  static constexpr std::uint32_t length_of_8_bits = 8;
  static constexpr std::uint32_t base_of_4_bytes = 4U << 16U;
  static constexpr std::uint32_t whitened = 1U << 25U;
  static constexpr std::uint32_t crc_of_3_bytes = 3;
  static constexpr std::uint32_t crc_skips_address = 1U << 8U;
  static constexpr std::uint32_t bluetooth_polynomial = 0x00'065B;

  static constexpr std::uint32_t quiet_minus_dbm = 70;
  static constexpr unsigned attempt_limit = 8;
  // Time for both ends to be listening again after the last packet.
  static constexpr std::uint32_t least_back_off = 150;
  static constexpr std::uint32_t first_back_off = 512;
  static constexpr std::uint32_t later_back_off = 2048;

  // Only while the radio is disabled.
  void begin(std::uint32_t task, radio_packet& packet) {
    radio.clear(event_disabled);
    radio.clear(event_address);
    radio[packet_address] = reinterpret_cast<std::uintptr_t>(&packet.length);
    cortex_m::barrier();
    radio.trigger(task);
  }

  void listen() {
    incoming_.length = 0;
    begin(task_receive, incoming_);
  }

  void back_off(std::uint32_t spread) {
    dice_ = (dice_ * 1'664'525) + 1'013'904'223;
    const micros end = chip::now() + least_back_off + ((dice_ >> 16U) % spread);
    while (chip::now() < end) chip::sleep_until(end);
  }

  // There is no measurement while the receiver is starting again, after a packet.
  static bool is_quiet() {
    radio.clear(event_measured);
    radio.trigger(task_measure);
    return radio.happens(event_measured, 20) && radio[minus_dbm] >= quiet_minus_dbm;
  }

  // False if a packet of this network is arriving.
  bool try_to_transmit() {
    const cortex_m::critical_section held_back;
    if (radio.has(event_address)) return false;
    radio.trigger(task_disable);
    radio.await(event_disabled);
    is_sending_ = true;
    begin(task_transmit, outgoing_);
    return true;
  }

  std::uint32_t node_;
  std::uint32_t dice_;
  volatile bool is_sending_ = false;
  bool is_oldest_lent_ = false;
  cortex_m::interrupt_ring<radio_packet> arrived_{packets_};
  radio_packet incoming_{};
  radio_packet outgoing_{};
  // A whole burst, for a board that forwards to a slower link. Linked only with `open_radio`.
  static inline std::array<radio_packet, 16> packets_;
};

radio_link* the_radio;

void start_radio(const kernel::table& plan, const kernel::link_row& row) {
  the_radio->start(*reinterpret_cast<const radio_settings*>(plan.settings_of(row).data()));
}

}  // namespace
}  // namespace ae::nrf52

ae::kernel::link& ae::cortex_m::open_radio(const kernel::table& plan, const kernel::link_row& row) {
  using nrf52::the_radio;
  the_radio = new nrf52::radio_link(plan.node);
  nrf52::radio_handler = [] { the_radio->on_interrupt(); };
  nrf52::start_radio(plan, row);
  return *the_radio;
}

void ae::cortex_m::switch_radio(bool on) {
  if (!on) return nrf52::radio_link::stop();
  const kernel::table& plan = stamped_table();
  const auto row = std::ranges::find(these_links, &open_radio) - these_links.begin();
  nrf52::start_radio(plan, plan.links()[row]);
}
