#ifndef AE_GROUP_KERNEL_CHANNEL_HPP
#define AE_GROUP_KERNEL_CHANNEL_HPP

#include <cstdint>
#include <memory>

#include "base/bytes.hpp"
#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "group/peers.hpp"

namespace ae::group {

// An entry with its whole payload.
struct letter : listed {
  entry_head head;
  bytes payload;
  micros arrived = 0;                  // Of a request.
  std::unique_ptr<peer_request> peer;  // Of a request that did not come through the kernel.

  byte_view arguments() const {
    return peer && payload.size() == 0 ? peer->arguments : payload.view();
  }
  std::span<const wire::loan> loans() const { return peer ? peer->loans : std::span<wire::loan>(); }
};

// The group's end of its mailbox.
class kernel_channel {
 public:
  // Logs and traces may take up to `report_budget` bytes while they wait for the ring.
  explicit kernel_channel(std::size_t report_budget) : report_budget_(report_budget) {}

  mailbox& shared() { return mailbox_; }

  // The next request or reply whose payload is in place, or null.
  std::unique_ptr<letter> receive();
  void send(const entry_head& head, bytes payload = {});
  // Sends what may be lost. False if it was.
  bool report(const entry_head& head, byte_view payload = {});

  // Moves what was waiting into the ring, and frees what the kernel has finished reading.
  void flush();
  bool is_backed_up() const { return !waiting_.empty(); }

 private:
  bool has_room() const;
  void push(const entry_head& head, bytes& payload);
  void fetch(const entry_head& offer);

  mailbox mailbox_;
  std::size_t report_budget_;
  std::size_t waiting_bytes_ = 0;
  owning_list<letter> waiting_;
  std::array<bytes, mailbox::to_kernel_slots> lent_;  // By the slot that points at it.
  std::uint32_t first_lent_ = 0;
};

}  // namespace ae::group

#endif
