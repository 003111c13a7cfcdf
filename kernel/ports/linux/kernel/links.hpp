#ifndef AE_PORTS_LINUX_KERNEL_LINKS_HPP
#define AE_PORTS_LINUX_KERNEL_LINKS_HPP

#include <memory>
#include <span>
#include <string_view>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "node/table.hpp"

namespace ae::kernel {
class node;
}

namespace ae::linux_port {

class event_loop;

// All of a node's links. They give what arrives to `node::receive_frame`.
class links {
 public:
  virtual ~links() = default;

  virtual void send(kernel::hop to, byte_view head, byte_view body) = 0;
  // Does what is due, and returns when there will be more.
  virtual micros poll() = 0;
  // Whether that value of `--udp` is sound, and differs from the present one in neighbours only.
  virtual bool can_amend_udp(std::string_view value) const = 0;
  virtual void amend_udp(std::string_view value) = 0;
};

// `options` are the command line's words, after the program's name.
using links_factory = std::unique_ptr<links> (*)(event_loop& loop, kernel::node& node,
                                                 std::span<const char* const> options);

// Defined by the node's generated C++. Null if it has no links.
extern const links_factory this_links;

}  // namespace ae::linux_port

#endif
