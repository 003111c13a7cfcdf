#ifndef AE_GROUP_KERNEL_CHANNEL_HPP
#define AE_GROUP_KERNEL_CHANNEL_HPP

#include <array>
#include <cstdint>
#include <memory>

#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "group/letter.hpp"

namespace ae::group {

// The group's end of its mailbox.
class kernel_channel {
 public:
  // Logs and traces may take up to `report_budget` bytes while they wait for the ring.
  explicit kernel_channel(std::size_t report_budget) : report_budget_(report_budget) {}

  mailbox& shared() { return mailbox_; }

  // The next request or reply whose payload is in place, or null.
  std::unique_ptr<letter> receive();
  // False if there is no memory for the payload.
  bool send(const entry_head& head, const draft& payload);
  void send(const entry_head& head);
  // Gives the outcome that the caller will see.
  status reply(std::uint32_t id, status outcome, const draft* result);
  // Sends what may be lost. False if it was.
  bool report(const entry_head& head, byte_view payload = {});

  // Moves what was waiting into the ring, and frees what the kernel has finished reading.
  void flush();
  bool is_backed_up() const { return !waiting_.empty(); }

 private:
  bool has_room() const;
  entry& next_slot(const entry_head& head);
  void push_waiting();
  void fetch(const entry_head& offer);

  mailbox mailbox_;
  std::size_t report_budget_;
  std::size_t waiting_bytes_ = 0;
  owning_list<letter> waiting_;
  // By the slot that points at it.
  std::array<std::unique_ptr<letter>, mailbox::to_kernel_slots> lent_;
  std::uint32_t first_lent_ = 0;
};

}  // namespace ae::group

#endif
