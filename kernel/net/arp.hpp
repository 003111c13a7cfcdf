#ifndef AE_NET_ARP_HPP
#define AE_NET_ARP_HPP

#include <array>
#include <cstddef>
#include <cstdint>

#include "net/card.hpp"
#include "net/headers.hpp"

namespace ae::net {

// Gets IP packets to hosts on the wire, and tells them where this one is.
class arp {
 public:
  static constexpr std::size_t capacity = most_neighbours + 4;
  // After this an entry is still used, while its host is asked again.
  static constexpr micros trusted_for = 60 * second;
  static constexpr micros request_interval = second;
  static constexpr std::uint8_t request_limit = 3;

  explicit arp(card& wire) : card_(wire) {}

  // Forgets every host, and announces the address if there is one.
  void start(ip_address own);
  // Asks whether another card has `candidate`, as RFC 5227 does. `is_taken` has the answer so far.
  void probe(ip_address candidate);
  bool is_taken() const { return is_taken_; }

  // Sends the parts as one packet. The latest that lacks its host's card waits for it.
  void send(ip_address host, byte_view ip, byte_view transport, byte_view head, byte_view body);
  void receive(byte_view payload);
  // Returns when to poll again.
  micros poll();

 private:
  struct entry {
    micros due = 0;  // When to ask, or to ask again.
    micros used_at = 0;
    ip_address host = no_address;
    mac_address card = every_card;  // Until it has answered.
    std::uint8_t requests = 0;      // Since its last answer.
  };

  entry* find(ip_address host);
  entry& make_entry(ip_address host);
  void learn(entry& known, const mac_address& its_card);
  void ask(entry& wanted);
  void transmit(std::uint16_t operation, ip_address sender, ip_address target,
                const mac_address& to);

  card& card_;
  ip_address own_ = no_address;
  ip_address candidate_ = no_address;
  bool is_taken_ = false;
  std::array<entry, capacity> entries_{};
  ip_address held_for_ = no_address;
  std::size_t held_size_ = 0;
  std::array<std::uint8_t, largest_packet> held_{};
};

}  // namespace ae::net

#endif
