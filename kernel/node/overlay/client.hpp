#ifndef AE_NODE_OVERLAY_CLIENT_HPP
#define AE_NODE_OVERLAY_CLIENT_HPP

#include <cstdint>
#include <memory>
#include <optional>

#include "base/list.hpp"
#include "node/call.hpp"
#include "node/overlay/client_channel.hpp"
#include "node/overlay/fragments.hpp"
#include "node/overlay/route_set.hpp"

namespace ae::kernel {

class node;

// This node's calls to one other node. It keeps every timer, and asks again until it has an answer.
class overlay_client : public listed {
 public:
  overlay_client(node& owner, std::span<const route_row> routes);

  const route_set& routes() const { return routes_; }

  void begin(call outgoing);
  void abandon(const caller& dead);
  void note_boot(std::uint32_t epoch);
  // Decrypts the body in place.
  frame_verdict receive(const sealed_head& frame, std::span<std::uint8_t> body);
  // Does what is due, and returns when there will be more.
  micros poll(micros now);

  // For a server that sleeps. Its holder says when it is worth asking again.
  frame_verdict take_notice(const frame_head& notice);
  bool expects_answer();

  // For an adoption. A call is *astray* if the table no longer has its instance at this server.
  std::uint32_t server_node() const { return routes_.active().node; }
  void adopt(std::span<const route_row> routes);
  bool has_calls() const { return !open_.empty() || !queued_.empty(); }
  bool has_stray_calls();
  // Those that this server cannot have run go to where their instance is now.
  void redirect_stray_calls();
  void give_up();
  std::uint32_t last_call() const { return last_call_; }
  void count_calls_from(std::uint32_t last) { last_call_ = last; }

 private:
  static constexpr std::uint32_t least_window = 16;
  static constexpr std::uint32_t widest_window = 512;

  enum class stage : std::uint8_t { queued, sending, awaiting, receiving };

  // The server remembers each slot that we have used, so we reuse them.
  struct slot : listed {
    std::uint16_t number = 0;
  };

  // One call.
  struct exchange : listed {
    frame_head head;
    stage at = stage::queued;
    std::unique_ptr<slot> held;
    return_address back;
    bytes request;
    receipt delivered;
    reassembly reply;
    std::uint32_t rounds = 0;
    std::uint32_t server_epoch = 0;  // Of the boot that it has been sent to, if any.
    bool has_changed_route = false;  // Or its session.
    bool is_alone = false;
    bool is_postponed = false;  // Its `patience` lasts until a sleeper is due.
    micros deadline = 0;
    micros first_sent = 0;  // To the boot that it now addresses.
    micros last_sent = 0;
    micros patience = 0;  // From `last_sent` to the next try.
  };

  bool has_open_call(const caller* group);
  exchange* next_queued();
  std::uint16_t fragment_size() const;
  bool has_slot();
  bool take_slot(exchange& next);
  void start_queued();
  void set_stage(exchange& open, stage next);
  void finish(exchange& open, status outcome, bytes result = {});
  void note_due(const exchange& open);

  // In client_sending.cpp.
  void start(exchange& open);
  void send_request(exchange& open, std::uint32_t frames);
  void send_receipt(exchange& open);
  void begin_round(exchange& open);
  void expect_answer(exchange& open, std::uint32_t frames);
  void retry(exchange& open);
  void resume(exchange& open);
  void greet(exchange& open);
  void note_asked(const exchange& open, std::uint32_t frames);

  // In client_answers.cpp.
  void take_closed(std::uint32_t last_taken);
  void take_answer(const frame_head& head, byte_view body);
  void take_request_ack(exchange& open, const frame_head& head, receipt theirs);
  void take_reply(exchange& open, const frame_head& head, byte_view body);
  void take_welcome(const frame_head& head, const greeting& theirs);
  void measure(const exchange& open, const frame_head& answer);

  bool is_untaken(const exchange& open) const {
    return last_taken_ && is_later(open.head.call, *last_taken_) && open.at != stage::receiving;
  }
  bool is_astray(const exchange& open) const;
  void take_back(exchange& unrun);

  node& node_;
  route_set routes_;
  client_channel channel_;
  micros next_hello_at_ = 0;
  std::uint32_t last_call_ = 0;
  std::uint32_t server_epoch_ = 0;           // 0 until the server has told us.
  std::optional<std::uint32_t> last_taken_;  // Once that boot has said that it runs no later call.
  micros first_due_ = never;                 // No exchange is due sooner.
  std::uint32_t sending_ = 0;
  // Requests that may be on their way at once. Those that the server holds do not count, or calls
  // that wait on each other could fill it for good.
  std::uint32_t window_;
  std::uint32_t slot_limit_ = 1;  // The server tells us the real one in its welcome.
  std::uint32_t slots_held_ = 0;
  std::uint16_t slots_made_ = 0;
  bool has_turnover_ = false;  // A call has come or gone since the queue was last searched.
  const caller* last_started_ = nullptr;
  owning_list<exchange> queued_;
  owning_list<exchange> open_;
  owning_list<slot> free_slots_;
};

}  // namespace ae::kernel

#endif
