#include "node/guard.hpp"

#include <algorithm>

#include "access/leaf_keys.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

// A board has no room to remember keys.
#ifdef __arm__
constexpr access::leaf_keys* recent_keys = nullptr;
#else
constinit access::leaf_keys kept_keys;
constexpr access::leaf_keys* recent_keys = &kept_keys;
#endif

access::request request_of(const call& asked, std::uint32_t source) {
  return {asked.server, asked.procedure, source, asked.arguments.view()};
}

access::circumstances circumstances_at(node& server, const local_row& row) {
  return {.interface = server.plan().rows<std::uint32_t>(row.interface),
          .revoked = server.machine().revoked(),
          .known = server.facts(),
          .unix_seconds = server.owner().unix_seconds()};
}

}  // namespace

bool attach_credentials(node& client, const grant_row& grant, call& outgoing) {
  const table& plan = client.plan();
  const byte_view frames = plan.rows<std::uint8_t>(grant.frames);
  const access::request_tag tag =
      access::sign(plan.keys()[grant.key], request_of(outgoing, plan.node), recent_keys);
  outgoing.attached.credentials = static_cast<std::uint16_t>(tag.size() + frames.size());
  return outgoing.arguments.append(tag) && outgoing.arguments.append(frames);
}

void deliver_with_credentials(node& server, call incoming, std::uint32_t source, bool is_ingress) {
  const table& plan = server.plan();
  const local_row* row = find_row(plan.locals(), &local_row::instance, incoming.server);
  const byte_view message = incoming.arguments.view();
  const std::size_t attached = incoming.attached.size();
  if (row == nullptr || attached > message.size()) return incoming.back.finish(error::incompatible);
  const std::size_t size = message.size() - attached;
  if (size > plan.message_limit) return incoming.back.finish(error::too_large);

  access::circumstances now = circumstances_at(server, *row);
  byte_view tail = message.last(incoming.attached.guest);
  const std::optional<guest_record> guest = take<guest_record>(tail);
  if (guest && is_ingress) {
    // The later of the two clocks, so that neither can keep a token alive on its own.
    now.unix_seconds = std::max(now.unix_seconds, guest->unix_seconds);
    if (guest->address_size != 0) now.address = guest->address;
  }
  const byte_view credentials = message.subspan(size, incoming.attached.credentials);
  incoming.arguments.shrink(size);  // Which leaves the credentials where they are.
  const access::refusal verdict = access::verify(plan.keys()[row->key], credentials,
                                                 request_of(incoming, source), now, recent_keys);
  if (verdict != access::refusal::none) return deny(server, incoming, source, verdict);
  server.deliver(std::move(incoming));
}

void deliver_within_limits(node& server, const grant_row& grant, call incoming) {
  const table& plan = server.plan();
  const local_row* row = find_row(plan.locals(), &local_row::instance, incoming.server);
  const access::refusal verdict =
      access::check(plan.rows<std::uint8_t>(grant.frames), request_of(incoming, plan.node),
                    circumstances_at(server, *row));
  if (verdict != access::refusal::none) return deny(server, incoming, grant.client, verdict);
  server.deliver(std::move(incoming));
}

void deny(node& server, const call& refused, std::uint32_t source, access::refusal reason) {
  server.owner().report_denial(reason, source, refused);
  refused.back.finish(error::denied, bytes::copy(bytes_of(reason)).value_or(bytes()));
}

}  // namespace ae::kernel
