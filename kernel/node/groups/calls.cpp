// The calls to a group and from it, and what they may hold of the kernel's memory.

#include <algorithm>

#include "node/groups/group_host.hpp"
#include "node/node.hpp"

namespace ae::kernel {

void group_host::delivery::finish(status outcome, bytes result) {
  if (back.to != nullptr) std::exchange(back, {}).finish(outcome, std::move(result));
}

void group_host::begin(call&& incoming) {
  if (incoming.arguments.size() >= row().memory) return incoming.back.finish(error::too_large);
  const bool is_alone = incoming.is_alone || !has_request_from(incoming.back.to);
  delivery* request = queued_.try_add();
  if (request == nullptr) return incoming.back.finish(error::busy);
  request->head = {.kind = entry_kind::request,
                   .is_alone = is_alone,
                   .loans = incoming.loans.bits(),
                   .id = ++last_ticket_,
                   .server = incoming.server,
                   .procedure = incoming.procedure,
                   .size = static_cast<std::uint32_t>(incoming.arguments.size()),
                   .traced = incoming.traced,
                   .deadline = incoming.deadline};
  request->payload = std::move(incoming.arguments);
  request->back = incoming.back;
  request->loans = std::move(incoming.loans);
  first_deadline_ = std::min(first_deadline_, incoming.deadline);
}

bool group_host::has_request_from(const caller* client) {
  const auto is_theirs = [&](const delivery& each) { return each.back.to == client; };
  return serving_.find(is_theirs) != nullptr || offered_.find(is_theirs) != nullptr ||
         queued_.find(is_theirs) != nullptr;
}

void group_host::take_reply(group_rings& rings, const entry& from) {
  delivery* request =
      serving_.find([&](const delivery& each) { return each.head.id == from.head.id; });
  if (request == nullptr) return;  // It has timed out.
  const bool may_fit = from.head.size <= node_.plan().message_limit;
  std::optional<bytes> result = may_fit ? rings.payload_of(from) : std::nullopt;
  if (rings.is_corrupt()) return;
  // Not `busy`, which promises that the procedure did not run.
  if (!result) return extract(*request)->finish(error::too_large);
  extract(*request)->finish(from.head.outcome, std::move(*result));
}

// A group can name any of its instances as the client, so it has the rights of them all.
status group_host::admit(const entry_head& request, std::uint32_t lent_size) const {
  const table& plan = node_.plan();
  // What is lent counts too, so that the limit is the same wherever the server is.
  if (std::uint64_t{request.size} + lent_size > plan.message_limit) return error::too_large;
  // A call on its own may exceed the budget, which on a board can be less than one message.
  const bool has_others = charged_ > call_charge;
  const bool is_over_budget = has_others && charged_ + request.size > plan.call_budget;
  if (open_calls_ > plan.call_limit || is_over_budget) return error::busy;
  return {};
}

void group_host::take_request(group_rings& rings, const entry& from) {
  port& machine = node_.machine();
  const port::bound_loans lent = machine.bind_loans(index_, from.head.server, from.head.loans);
  call_loans loans(machine, lent.bits);
  delivery* reply = awaited_.try_add();
  if (reply == nullptr) return;  // With no room even to refuse, the group's own timer ends it.
  reply->head = {.kind = entry_kind::reply,
                 .id = from.head.id,
                 .server = from.head.server,
                 .procedure = from.head.procedure,
                 .traced = from.head.traced};
  reply->ticket = ++last_ticket_;
  ++open_calls_;
  set_charge(*reply, 0);

  const return_address back{this, reply->ticket};
  const grant_row* grant = node_.plan().grant_for(index_, from.head.client, from.head.server);
  if (grant == nullptr) return back.finish(error::denied);
  if (const status admitted = admit(from.head, lent.size); !admitted.ok())
    return back.finish(admitted);
  std::optional<bytes> arguments = rings.payload_of(from);
  if (!arguments) return back.finish(error::busy);
  set_charge(*reply, arguments->size());
  node_.route(from.head, *grant,
              {.server = from.head.server,
               .procedure = from.head.procedure,
               .traced = from.head.traced,
               .deadline = from.head.deadline,
               .arguments = std::move(*arguments),
               .back = back,
               .loans = std::move(loans)});
}

void group_host::finish(std::uint32_t ticket, status outcome, bytes result) {
  delivery* reply = awaited_.find([&](const delivery& each) { return each.ticket == ticket; });
  if (reply == nullptr) return;  // The group has crashed since.
  --open_calls_;
  ++unread_replies_;
  // Results that pile up are charged too, or small calls with large results could fill the heap.
  const std::size_t others = charged_ - reply->charge;
  if (others > 0 && others + result.size() > 2 * std::size_t{node_.plan().call_budget} &&
      result.size() > reply->charge) {
    outcome = error::too_large;
  }
  if (!outcome.ok()) result = {};
  if (outcome.ok()) node_.owner().report_payload(owner_report::answer, reply->head, result.view());
  set_charge(*reply, result.size());
  reply->head.outcome = outcome;
  reply->head.size = static_cast<std::uint32_t>(result.size());
  reply->payload = std::move(result);
  queued_.push_back(*reply);
}

void group_host::set_charge(delivery& reply, std::size_t payload_size) {
  charged_ -= reply.charge;
  reply.charge = call_charge + payload_size;
  charged_ += reply.charge;
}

void group_host::drop_reply(delivery& reply) {
  --unread_replies_;
  charged_ -= extract(reply)->charge;
}

}  // namespace ae::kernel
