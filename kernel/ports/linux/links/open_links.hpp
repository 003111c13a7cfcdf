#ifndef AE_PORTS_LINUX_LINKS_OPEN_LINKS_HPP
#define AE_PORTS_LINUX_LINKS_OPEN_LINKS_HPP

#include "ports/linux/kernel/links.hpp"

namespace ae::linux_port {

// Opens the links that the command line names. docs/guide/running.md has the options.
std::unique_ptr<links> open_links(event_loop& loop, kernel::node& node,
                                  std::span<const char* const> options);

}  // namespace ae::linux_port

#endif
