// The channel by which the studio or the command line calls a node and hears from it.
// docs/internals/protocols.md has the format.

#ifndef AE_NODE_OWNER_CHANNEL_HPP
#define AE_NODE_OWNER_CHANNEL_HPP

#include <array>
#include <cstdint>

#include "base/fault.hpp"
#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "node/call.hpp"
#include "node/overlay/frame.hpp"
#include "node/owner/seal.hpp"

namespace ae::kernel {

class node;

enum class call_kind : std::uint8_t { direct, ipc, network, owner, guest };

enum class owner_command : std::uint8_t {
  hello = 1,
  call,
  metrics,
  crash,
  revoke,
  booted,
  call_as,
  drain,
};
enum class owner_report : std::uint8_t {
  identity = 1,
  result,
  log,
  call,
  crashed,
  span,
  metrics,
  arguments,
  answer,
  sent,
  denied,
  forged,
  switched,
  listening,
  held,
};

// Frames that have left this node together. It is the body of their report.
struct sent_frames {
  frame_head last;
  std::uint32_t count = 1;
  std::uint32_t bytes = 0;
};

class owner_channel final : caller {
 public:
  explicit owner_channel(node& owner);

  // Decrypts it in place.
  void receive(std::span<std::uint8_t> packet);
  bool is_tracing() const { return is_tracing_; }
  bool has_open_calls() const { return !open_.empty(); }
  // Since 1970, or 0 until an owner has told the time.
  std::uint32_t unix_seconds();

  // `unheard` is the sender of a command that could not be opened, or 0.
  void announce(std::uint32_t hello_id, std::uint32_t unheard = 0);
  // Encrypts the text in place.
  void report_log(std::uint32_t instance, std::span<std::uint8_t> text);
  void report_call(call_kind kind, const entry_head& call) {
    if (is_tracing_) send_call(kind, call);
  }
  // `part` is `arguments` or `answer`.
  void report_payload(owner_report part, const entry_head& call, byte_view payload) {
    if (payload_limit_ != 0) send_payload(part, call, payload);
  }
  // `span` is that of the call whose request they are, or else 0.
  void report_sent(hop to, sent_frames frames, std::uint32_t span = 0);
  void report_span(call_kind kind, const entry_head& call, span_end end);
  // `group` is an index.
  void report_crash(fault cause, std::uint32_t group, std::uint32_t instance);
  // `source` is the caller's node, or within this node the client.
  void report_denial(access::refusal reason, std::uint32_t source, const call& refused);
  void report_forgery(hop from, const frame_head& head);
  void report_listening(bool is_listening);
  // A frame's wait for a sleeper has ended.
  void report_held(std::uint8_t outcome, std::uint32_t sleeper, frame_head head, micros length);
  // The node now runs that image's groups, though it does not announce it yet.
  void report_switch(decltype(table::identity) identity) {
    send(owner_report::switched, 0, {}, identity);
  }

 private:
  struct open_call : listed {
    entry_head head;
    micros began = 0;
  };

  void greet(const owner_head& hello);
  status revoke(byte_view ids);
  // With a `client`, the call goes by that instance's wires.
  void begin(const owner_head& head, byte_view arguments, std::uint32_t client = 0);
  void report_metrics(std::uint32_t id);
  void finish(std::uint32_t ticket, status outcome, bytes result) override;
  void send_call(call_kind kind, const entry_head& call);
  void send_payload(owner_report part, const entry_head& call, byte_view payload);
  void send(owner_report kind, std::uint8_t detail, std::array<std::uint32_t, 3> words,
            std::span<std::uint8_t> body = {});

  node& node_;
  owner_seal seal_;
  micros told_at_ = 0;
  micros quiet_until_ = 0;  // Anyone can forge frames, so few of them are reported.
  std::uint32_t told_seconds_ = 0;
  owning_list<open_call> open_;
  std::uint32_t last_span_;
  std::uint32_t payload_limit_ = 0;  // While it is 0, neither payloads nor frames are reported.
  bool is_tracing_ = false;
};

}  // namespace ae::kernel

#endif
