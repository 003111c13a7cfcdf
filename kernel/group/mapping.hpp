// Where the kernel can map a client's pages into its server: in the VM. The request then has no
// payload, and names the loan that holds its whole message.

#ifndef AE_GROUP_MAPPING_HPP
#define AE_GROUP_MAPPING_HPP

#include <cstdint>
#include <memory>

#include "base/mailbox.hpp"
#include "group/draft.hpp"
#include "group/kernel_channel.hpp"
#include "group/peers.hpp"

namespace ae::group::port {

// Only the runtime knows, so a service's object file serves both Linux and the VM. Only a port
// that maps defines the functions below.
#ifdef AE_MAPS_PAGES
inline constexpr bool maps_pages = true;
#else
inline constexpr bool maps_pages = false;
#endif

// Gives the loan for `entry_head::loans`, or 0 if the message must be copied.
std::uint8_t lend_message(std::uint32_t server, const draft& arguments);
// Its answer goes to `replies`. If it cannot be mapped, its arguments are empty.
std::unique_ptr<peer_request> borrow_message(const entry_head& request, kernel_channel& replies);

}  // namespace ae::group::port

#endif
