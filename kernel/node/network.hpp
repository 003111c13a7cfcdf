#ifndef AE_NODE_NETWORK_HPP
#define AE_NODE_NETWORK_HPP

#include <memory>

#include "base/list.hpp"
#include "node/call.hpp"
#include "node/overlay/frame.hpp"
#include "node/table.hpp"

namespace ae::kernel {

class node;
class overlay_client;
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final.
class overlay_server;

// A node's view of the overlay. Only this much of it is in the image of a node with no links.
class network {
 public:
  virtual ~network() = default;

  // Without a grant, the call has its credentials already.
  virtual void begin(std::uint32_t server_node, const grant_row* grant, call outgoing) = 0;
  virtual void abandon(const caller& dead) = 0;
  // Spares new calls a try at a boot that has gone, after which they might end in `crashed`.
  virtual void note_boot(std::uint32_t server_node, std::uint32_t epoch) = 0;
  // Every frame leaves this way.
  virtual void send(hop to, const sealed_head& frame, byte_view body) = 0;
  virtual frame_verdict receive(hop from, byte_view frame) = 0;
  // Does what is due, and returns when there will be more.
  virtual micros poll() = 0;

  // For a handover, and for sleep.
  virtual overlay_server& server() = 0;
  // Null in an overlay that makes no calls.
  virtual list<overlay_client>* clients() { return nullptr; }
};

std::unique_ptr<network> make_overlay(node& owner);
// For a node that calls no other, which then carries no client.
std::unique_ptr<network> make_serving_overlay(node& owner);

}  // namespace ae::kernel

#endif
