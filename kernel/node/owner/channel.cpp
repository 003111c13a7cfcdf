#include "node/owner/channel.hpp"

#include <algorithm>

#include "libc/heap.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

struct announcement {
  decltype(table::identity) identity;
  std::uint32_t node;
  std::uint32_t unheard;
  owner_seal::boot_salt salt;
  std::uint64_t last_command;
};

struct span_body {
  span_ids ids;
  std::uint32_t parent;
  std::uint32_t outcome;
  micros duration;
};

}  // namespace

owner_channel::owner_channel(node& owner)
    : node_(owner), seal_(owner.machine(), owner.plan()), last_span_(owner.machine().random()) {}

void owner_channel::receive(std::span<std::uint8_t> packet) {
  byte_view rest = packet;
  std::optional<sealed_owner_head> sealed = take<sealed_owner_head>(rest);
  if (!sealed) return;
  const auto& [envelope, head, tag] = *sealed;
  if (envelope.version != owner_envelope::current_version) return;
  if (envelope.form != owner_form::command) return;
  // That is how an owner learns this boot's key, and how anyone learns what this board is.
  if (!seal_.open(*sealed, packet.last(rest.size()))) return announce(0, envelope.sender);

  switch (owner_command{head.kind}) {
    case owner_command::hello:
      return greet(head);
    case owner_command::call:
      return begin(head, rest);
    case owner_command::call_as:
      if (const auto client = take<std::uint32_t>(rest)) begin(head, rest, *client);
      return;
    case owner_command::metrics:
      return report_metrics(head.words[0]);
    case owner_command::revoke:
      return finish(head.words[0], revoke(rest), {});
    case owner_command::booted:
      return node_.note_boot(head.words[1], head.words[2]);
    case owner_command::drain:
      if (node_.parts().drain == nullptr) return finish(head.words[0], error::incompatible, {});
      return node_.parts().drain(node_, {this, head.words[0]});
    case owner_command::crash:
      for (group_host& group : node_.groups()) {
        if (group.row().id == head.words[1]) group.inject_crash();
      }
  }
}

void owner_channel::greet(const owner_head& hello) {
  const auto [id, payload_limit, seconds] = hello.words;
  // It stays on, so that a second owner's hello does not blind the first.
  is_tracing_ = is_tracing_ || hello.detail != 0;
  payload_limit_ = std::max(payload_limit_, payload_limit);
  if (seconds != 0) {
    told_seconds_ = seconds;
    told_at_ = node_.machine().now();
  }
  announce(id);
}

std::uint32_t owner_channel::unix_seconds() {
  if (told_seconds_ == 0) return 0;
  // 2^32 / 10^6, as a board has no 64-bit division. It gains 8 s in a million.
  constexpr micros scale = 4295;
  const micros elapsed = node_.machine().now() - told_at_;
  return told_seconds_ + static_cast<std::uint32_t>((elapsed * scale) >> 32U);
}

status owner_channel::revoke(byte_view ids) {
  port& machine = node_.machine();
  while (const std::optional<access::revocation> id = take<access::revocation>(ids)) {
    const auto is_it = [&](const access::revocation& each) { return crypto::equal(each, *id); };
    if (std::ranges::none_of(machine.revoked(), is_it) && !machine.revoke(*id)) {
      return error::too_large;
    }
  }
  return {};
}

void owner_channel::announce(std::uint32_t hello_id, std::uint32_t unheard) {
  const table& plan = node_.plan();
  announcement body{plan.identity, plan.node, unheard, seal_.salt(), seal_.last_command()};
  seal_.send(owner_form::announcement,
             {.kind = static_cast<std::uint8_t>(owner_report::identity),
              .words = {hello_id, node_.epoch(), plan.message_limit},
              .time = node_.machine().now()},
             writable_bytes_of(body));
}

void owner_channel::report_log(std::uint32_t instance, std::span<std::uint8_t> text) {
  send(owner_report::log, 0, {instance}, text);
}

void owner_channel::send_call(call_kind kind, const entry_head& call) {
  span_ids body = call.traced;
  send(owner_report::call, static_cast<std::uint8_t>(kind),
       {call.client, call.server, call.procedure}, writable_bytes_of(body));
}

// A part of a message cannot be decoded, so one over the limit gives only its size.
void owner_channel::send_payload(owner_report part, const entry_head& call, byte_view payload) {
  auto size = static_cast<std::uint32_t>(payload.size());
  std::optional<bytes> copy = size <= payload_limit_ ? bytes::copy(payload) : std::nullopt;
  send(part, copy ? 0 : 1, {call.traced.span, call.server, call.procedure},
       copy ? copy->span() : writable_bytes_of(size));
}

void owner_channel::report_sent(hop to, sent_frames frames, std::uint32_t span) {
  if (payload_limit_ == 0) return;
  send(owner_report::sent, 0, {to.link, to.neighbour, span}, writable_bytes_of(frames));
}

void owner_channel::report_span(call_kind kind, const entry_head& call, span_end end) {
  if (!is_tracing_) return;
  span_body body{call.traced, end.parent, call.outcome.code(), end.duration};
  send(owner_report::span, static_cast<std::uint8_t>(kind),
       {call.client, call.server, call.procedure}, writable_bytes_of(body));
}

// One report for each group, and the kernel's own last, as group 0.
void owner_channel::report_metrics(std::uint32_t id) {
  group_metrics own{.heap = heap_in_use()};
  for (group_host& group : node_.groups()) {
    group_metrics counted = group.metrics();
    send(owner_report::metrics, group.is_up() ? 1 : 0, {id, group.row().id, group.restarts()},
         writable_bytes_of(counted));
  }
  send(owner_report::metrics, 0, {id}, writable_bytes_of(own));
}

void owner_channel::report_crash(fault cause, std::uint32_t group, std::uint32_t instance) {
  const group_row& row = node_.plan().groups()[group];
  // In these two cases the group's own code has not failed anywhere.
  const bool has_site = cause != fault::bad_ring && cause != fault::injected;
  crash_site site = has_site ? node_.machine().site_of_crash(group) : crash_site{};
  const std::size_t count = std::min<std::size_t>(site.count, crash_site::most_addresses);
  if (cause == fault::trap) cause = site.cause;
  if (cause == fault::bad_ring && node_.machine().is_out_of_pages()) cause = fault::out_of_memory;
  send(owner_report::crashed, static_cast<std::uint8_t>(cause), {row.id, instance, row.is_kernel},
       writable_bytes_of(site.addresses).first(count * sizeof(std::uint32_t)));
}

void owner_channel::report_denial(access::refusal reason, std::uint32_t source,
                                  const call& refused) {
  send(owner_report::denied, static_cast<std::uint8_t>(reason),
       {source, refused.server, refused.procedure});
}

void owner_channel::report_forgery(hop from, const frame_head& head) {
  const micros now = node_.machine().now();
  if (now < quiet_until_) return;
  quiet_until_ = now + second;
  send(owner_report::forged, static_cast<std::uint8_t>(head.kind), {from.link, head.caller});
}

void owner_channel::report_listening(bool is_listening) {
  if (is_tracing_) send(owner_report::listening, is_listening ? 1 : 0, {});
}

void owner_channel::report_held(std::uint8_t outcome, std::uint32_t sleeper, frame_head head,
                                micros length) {
  if (!is_tracing_) return;
  send(owner_report::held, outcome,
       {sleeper, static_cast<std::uint32_t>(length), static_cast<std::uint32_t>(length >> 32U)},
       writable_bytes_of(head));
}

void owner_channel::begin(const owner_head& head, byte_view arguments, std::uint32_t client) {
  const auto [id, server, procedure] = head.words;
  if (arguments.size() > node_.plan().message_limit) return finish(id, error::too_large, {});
  std::optional<bytes> copied = bytes::copy(arguments);
  open_call* opened = copied ? open_.try_add() : nullptr;
  if (!copied || opened == nullptr) return finish(id, error::busy, {});
  const std::uint32_t span = std::max<std::uint32_t>(++last_span_, 1);
  // Its span has the call's id in place of a client.
  opened->head = {
      .id = id, .client = id, .server = server, .procedure = procedure, .traced = {span, span}};
  opened->began = node_.machine().now();
  call outgoing{.server = server,
                .procedure = procedure,
                .traced = opened->head.traced,
                .deadline = after(opened->began, head.time),
                .arguments = std::move(*copied),
                .back = {this, id}};
  if (client != 0) {
    entry_head request = opened->head;
    request.client = client;
    return node_.route_as(request, std::move(outgoing));
  }
  report_payload(owner_report::arguments, opened->head, arguments);
  node_.deliver(std::move(outgoing));
}

void owner_channel::finish(std::uint32_t ticket, status outcome, bytes result) {
  micros elapsed = 0;
  if (open_call* found =
          open_.find([&](const open_call& each) { return each.head.id == ticket; })) {
    const std::unique_ptr<open_call> ended = extract(*found);
    elapsed = node_.machine().now() - ended->began;
    ended->head.outcome = outcome;
    if (outcome.ok()) report_payload(owner_report::answer, ended->head, result.view());
    report_span(call_kind::owner, ended->head, {.duration = elapsed});
  }
  send(owner_report::result, outcome.code(),
       {ticket, static_cast<std::uint32_t>(elapsed), static_cast<std::uint32_t>(elapsed >> 32U)},
       result.span());
}

void owner_channel::send(owner_report kind, std::uint8_t detail, std::array<std::uint32_t, 3> words,
                         std::span<std::uint8_t> body) {
  const owner_head head{.kind = static_cast<std::uint8_t>(kind),
                        .detail = detail,
                        .words = words,
                        .time = node_.machine().now()};
  seal_.send(owner_form::report, head, body);
}

}  // namespace ae::kernel
