#ifndef AE_NET_CARD_HPP
#define AE_NET_CARD_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "net/address.hpp"

namespace ae::net {

// How many others the stack keeps track of on one network. A machine with room sets its own.
#ifdef AE_NEIGHBOUR_LIMIT
inline constexpr std::size_t most_neighbours = AE_NEIGHBOUR_LIMIT;
#else
inline constexpr std::size_t most_neighbours = 32;
#endif

// Bytes that are sent as one, in order.
using parts = std::initializer_list<byte_view>;

// An Ethernet card, and all else that the stack needs of a machine. Frames have no check sequence.
class card {
 public:
  static constexpr std::size_t largest_frame = 1514;

  virtual mac_address address() const = 0;
  // Whether it has a live cable. Asked a few times a second.
  virtual bool check_cable() = 0;
  // Sends at most `largest_frame` bytes, and may lose them. The card pads a short frame.
  virtual void send(parts frame) = 0;
  // The next frame that has come, if any. It never waits. The frame is valid until the next call.
  virtual std::optional<byte_view> receive() = 0;

  virtual micros now() = 0;
  virtual std::uint32_t random() = 0;

 protected:
  ~card() = default;
};

// Joins `pieces` at the start of `buffer`, which must hold them. Returns their size.
inline std::size_t gather(parts pieces, std::span<std::uint8_t> buffer) {
  std::size_t size = 0;
  for (const byte_view piece : pieces) {
    std::ranges::copy(piece, buffer.subspan(size).begin());
    size += piece.size();
  }
  return size;
}

}  // namespace ae::net

#endif
