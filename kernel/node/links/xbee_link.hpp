#ifndef AE_NODE_LINKS_XBEE_LINK_HPP
#define AE_NODE_LINKS_XBEE_LINK_HPP

#include <cstdint>

#include "node/links/byte_stream.hpp"
#include "node/links/link.hpp"
#include "node/links/xbee_api.hpp"

namespace ae::kernel {

// A frame in each packet of an 802.15.4 XBee module. A node's 16-bit address comes from its id.
class xbee_link final : public link {
 public:
  // Gives the module the node's address.
  xbee_link(byte_stream& module, std::uint32_t node);

  void send(std::uint32_t neighbour, byte_view head, byte_view body) override;
  std::optional<arrival> receive() override;

 private:
  void set_address();
  std::optional<arrival> interpret(byte_view data);

  byte_stream& module_;
  std::uint32_t node_;
  xbee::frame_reader reader_;
  bool is_address_confirmed_ = false;
};

}  // namespace ae::kernel

#endif
