#ifndef AE_NODE_OVERLAY_SERVER_HPP
#define AE_NODE_OVERLAY_SERVER_HPP

#include <cstdint>

#include "base/list.hpp"
#include "node/call.hpp"
#include "node/overlay/fragments.hpp"
#include "node/overlay/server_channels.hpp"

namespace ae::kernel {

class node;

// Serves other nodes' calls, each at most once. It only ever answers: the client does the retrying.
class overlay_server final : caller {
 public:
  explicit overlay_server(node& owner) : node_(owner), channels_(owner) {}

  // Decrypts the body in place.
  frame_verdict receive(hop from, const sealed_head& frame, std::span<std::uint8_t> body);
  // Forgets what no client can still ask for, and returns when there will be more.
  micros poll(micros now);

  // For a sleeper: how long a holder has kept the frames that it is given next.
  void set_delay(std::uint32_t milliseconds) { delay_ms_ = milliseconds; }
  // A sleeper may not hear of an earlier call until some wakings after a later one.
  void remember_longer(std::uint32_t seconds) { record_life_s_ = usual_record_life_s + seconds; }

 private:
  friend class closing;

  // How long a call is remembered in its slot. By then, all that began before it have been heard
  // of.
  static constexpr std::uint32_t usual_record_life_s = 60;

  enum class stage : std::uint8_t { receiving, running, replying, over };

  // The latest call in one slot of one client. A client's calls only count up, so this is enough to
  // tell a repeat of that call, and of every call before it.
  struct slot_record : listed {
    frame_head head;  // Of the latest frame, which answers are addressed from.
    client_id client;
    hop from = {};
    stage at = stage::receiving;
    status outcome;
    std::uint32_t ticket = 0;
    micros due = 0;  // The call's deadline; once it is over, the record's own end.
    reassembly request;
    bytes reply;
  };

  std::uint32_t free_records() const;
  void take_frame(server_channel& channel, hop from, const frame_head& head, byte_view body);
  slot_record* record_for(const server_channel& channel, const frame_head& head);
  void take_fragment(slot_record& record, byte_view body);
  std::size_t bytes_held_for(std::uint32_t client);
  void confirm_whole(const slot_record& record);
  void run(slot_record& record);
  void finish(std::uint32_t ticket, status outcome, bytes result) override;
  void begin_reply(slot_record& record, status outcome, bytes result = {});
  void send_reply(slot_record& record, receipt theirs);
  void close(slot_record& record);
  void set_due(slot_record& record, micros due);
  void acknowledge(const slot_record& record, const receipt& progress);

  node& node_;
  server_channels channels_;
  owning_list<slot_record> records_;
  std::uint32_t record_count_ = 0;
  std::uint32_t last_ticket_ = 0;
  std::uint32_t delay_ms_ = 0;
  std::uint32_t record_life_s_ = usual_record_life_s;
  micros first_due_ = never;  // No record is due sooner.
};

}  // namespace ae::kernel

#endif
