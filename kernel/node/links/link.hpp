// What every kind of link is to a port. docs/reference/networks.md describes each.

#ifndef AE_NODE_LINKS_LINK_HPP
#define AE_NODE_LINKS_LINK_HPP

#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace ae::kernel {

struct arrival {
  std::uint32_t neighbour;  // Sending to this reaches the sender. It need not be the sender's id.
  byte_view frame;
};

// A node's end of one network. It carries whole frames, and may lose any.
class link {
 public:
  // Sends `head` and `body` as one frame.
  virtual void send(std::uint32_t neighbour, byte_view head, byte_view body) = 0;
  // The next frame that has come, if any. It never waits. The frame is valid until the next call.
  virtual std::optional<arrival> receive() = 0;
  // Called after any `send` or `receive`. Does what is due, and returns when there will be more.
  virtual micros poll(micros /*now*/) { return never; }

 protected:
  ~link() = default;
};

}  // namespace ae::kernel

#endif
