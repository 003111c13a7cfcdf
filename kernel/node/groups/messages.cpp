// What a group sends besides calls and replies: fetches, and reports for the node's owner.

#include <algorithm>

#include "node/groups/group_host.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr std::size_t log_limit = 1024;

}  // namespace

group_metrics group_host::metrics() {
  const group_metrics life = rings_ ? rings_->metrics() : group_metrics{};
  group_metrics total = life;
  total.add_past(past_lives_);
  for (const delivery& each : queued_) total.queued += each.is_request() ? 1 : 0;
  total.peak_queued = std::max(total.peak_queued, total.queued);
  return total;
}

void group_host::take_fetch(group_rings& rings, const entry_head& from) {
  const bool wants_request = from.kind == entry_kind::fetch_request;
  delivery* wanted = offered_.find([&](const delivery& each) {
    return each.head.id == from.id && each.is_request() == wants_request;
  });
  if (wanted == nullptr) return;
  if (from.address != 0) {
    rings.write_payload(from.address, wanted->payload.view());
    wanted->head.address = from.address;
  } else if (wants_request) {
    // If it has no room while it serves nothing else, trying again would not help.
    return extract(*wanted)->finish(serving_.empty() ? error::too_large : error::busy);
  } else {
    wanted->head.outcome = error::too_large;
    wanted->head.size = 0;
  }
  if (!wants_request) ++unread_replies_;
  wanted->payload = {};
  queued_.push_back(*wanted);
}

void group_host::take_span(const entry& from) {
  byte_view payload = from.data;
  if (const auto end = ae::take<span_end>(payload)) {
    node_.owner().report_span(node_.kind_of(index_, from.head.server), from.head, *end);
  }
}

void group_host::take_log(group_rings& rings, const entry& from) {
  if (from.head.size > log_limit) return;
  if (std::optional<bytes> text = rings.payload_of(from)) {
    node_.owner().report_log(from.head.client, text->span());
  }
}

}  // namespace ae::kernel
