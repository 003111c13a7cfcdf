// Where a port lets the groups of a node share memory, they call each other without the kernel.

#ifndef AE_GROUP_PEERS_HPP
#define AE_GROUP_PEERS_HPP

#include <cstdint>
#include <span>

#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "group/draft.hpp"

namespace ae::group {

class letter;

// Elsewhere, nothing that asks for peers is linked.
#if defined(__x86_64__) && !defined(AE_MAPS_PAGES)
inline constexpr bool may_have_peers = true;
#else
inline constexpr bool may_have_peers = false;
#endif

// Whether a request's arguments can be in another group's memory: on Linux, and in the VM.
#ifdef __x86_64__
inline constexpr bool may_borrow = true;
#else
inline constexpr bool may_borrow = false;
#endif

// The part of a request that ties it to the peer that sent it.
class peer_request {
 public:
  virtual ~peer_request() = default;

  // Gives the outcome that the caller will see.
  virtual status answer(status outcome, const draft* result) = 0;

  // Large arguments stay in the peer's memory, where it could still change them.
  virtual byte_view arguments() const = 0;
  virtual std::span<const wire::loan> loans() const = 0;
};

// Another group, which serves this one.
class peer_server {
 public:
  // A reply follows, unless this refuses. It may pass the call to the kernel after all.
  virtual status send(const entry_head& request, const draft& arguments) = 0;

 protected:
  ~peer_server() = default;
};

class peers {
 public:
  // Null if calls to that instance go through the kernel.
  virtual peer_server* server_of(std::uint32_t instance) = 0;
  // Adds a bounded number of requests and replies. A busy group is given fewer requests.
  virtual void collect(list<letter>& arrived, bool is_busy) = 0;
  // The kernel has answered that call.
  virtual void note_kernel_reply(std::uint32_t id) = 0;

  // Memory for an `ae::buffer`, which the group's servers can read. Null if there is no room.
  virtual std::uint8_t* allocate_buffer(std::size_t size) = 0;
  virtual void release_buffer(std::uint8_t* data) = 0;

 protected:
  ~peers() = default;
};

}  // namespace ae::group

#endif
