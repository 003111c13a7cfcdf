// What the drivers have to tell the node's owner. They start before there is a node to tell it by.

#ifndef AE_PORTS_VM_DEVICES_NOTICES_HPP
#define AE_PORTS_VM_DEVICES_NOTICES_HPP

#include <string_view>

#include "node/owner/channel.hpp"

namespace ae::vm::notices {

// `sentence` is a constant. Once in a boot it becomes a line of the node's log, and of plain text
// on the console, for whoever has started QEMU by hand.
void add(std::string_view sentence);
void report_to(kernel::owner_channel& owner);

}  // namespace ae::vm::notices

#endif
