// How the members of a udp network find a board, and it them.
// docs/internals/protocols.md has the rules.

#ifndef AE_NET_DIRECTORY_HPP
#define AE_NET_DIRECTORY_HPP

#include <cstdint>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "net/address.hpp"

namespace ae::net {

struct greeting {
  // "AHI?" and "AHI!". No frame starts so, for its first byte is its version.
  static constexpr std::uint32_t question = 0x3F49'4841;
  static constexpr std::uint32_t answer = 0x2149'4841;
  static constexpr std::uint32_t anyone = 0;

  std::uint32_t kind;
  std::uint32_t network;
  std::uint32_t from;
  std::uint32_t to;
};

struct neighbour {
  std::uint32_t node = 0;  // 0 leaves room for one that greets this node.
  // One host's address, which is then the only one that it may have, or a broadcast, or nothing.
  endpoint written = {};
  bool is_greeted = false;
  endpoint found = {};
  std::uint8_t silent_beats = 0;

  bool is_fixed() const { return written.port != 0 && written.host != every_host; }
  endpoint address() const { return is_fixed() ? written : found; }
};

class datagram_sender {
 public:
  virtual void send_datagram(endpoint to, byte_view head, byte_view body) = 0;

 protected:
  ~datagram_sender() = default;
};

// Knows the address of each neighbour on one network.
class directory {
 public:
  static constexpr micros beat_interval = 500 * millisecond;
  // A neighbour that misses this many may have moved.
  static constexpr std::uint8_t patience = 4;

  directory(datagram_sender& socket, std::uint32_t network, std::uint32_t node,
            std::span<neighbour> neighbours)
      : socket_(socket), network_(network), node_(node), neighbours_(neighbours) {}

  // To be called once in each `beat_interval`.
  void beat();
  void send(std::uint32_t node, byte_view head, byte_view body);
  // The neighbour that sent this frame. Nothing for a greeting, or a stranger's datagram.
  std::optional<std::uint32_t> receive(endpoint from, byte_view payload);

 private:
  neighbour* find(std::uint32_t node);
  neighbour* find_room();
  void receive_greeting(endpoint from, const greeting& heard);
  void greet(std::uint32_t kind, std::uint32_t node, endpoint at);

  datagram_sender& socket_;
  std::uint32_t network_;
  std::uint32_t node_;
  std::span<neighbour> neighbours_;
};

}  // namespace ae::net

#endif
