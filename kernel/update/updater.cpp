#include "update/updater.hpp"

#include <cstddef>

#include "node/handover/drain.hpp"

namespace ae::update {
namespace {

// In the order of the library's `updater`.
enum class procedure_index : std::uint8_t { status, offer, write, install };

// `update_group` and `update_status`, as lidl lays them out. That takes far less flash than the
// codec, and a board that has `updates` has half of its own.
struct group_health {
  std::uint32_t id;
  std::uint32_t restarts;
  std::uint32_t is_up;
};

struct status_tail {
  crypto::digest identity;
  micros uptime;
  slot_status running;
  slot_status spare;
  std::uint32_t spare_index;
  std::uint32_t back_to_groups;
};

// The bytes of a message whose first pointer is to a `vector<u8>`, which therefore comes first.
std::span<std::uint8_t> leading_bytes(std::span<std::uint8_t> message) {
  byte_view rest = message;
  const std::uint32_t count = take<std::uint32_t>(rest).value_or(0);
  return count <= rest.size() ? message.last(rest.size()).first(count) : message.first(0);
}

// Of `write`, whose root is the offset and then that pointer.
std::uint32_t offset_in(byte_view message) {
  constexpr std::size_t root_size = 8;
  byte_view root = message.last(message.size() < root_size ? 0 : root_size);
  return take<std::uint32_t>(root).value_or(UINT32_MAX);
}

}  // namespace

updater::updater(kernel::node& owner, flash& chip, const whereabouts& here)
    : node_(owner),
      installer_(chip, here.places, here.running_index,
                 {owner.plan().node, here.platform, owner.plan().node_root()}),
      seen_{.has_all_revocations = installer_.carry_revocations(here.revocations)} {}

void updater::serve(std::uint32_t procedure, kernel::call incoming) {
  seen_.is_reached = true;
  const std::span<std::uint8_t> message = incoming.arguments.span();
  refusal verdict = refusal::none;
  switch (static_cast<procedure_index>(procedure)) {
    case procedure_index::status:
      return answer_status(incoming);
    case procedure_index::offer:
      verdict = installer_.offer(leading_bytes(message));
      break;
    case procedure_index::write:
      verdict = installer_.write(offset_in(message), leading_bytes(message));
      break;
    case procedure_index::install:
      verdict = installer_.install();
      if (verdict == refusal::none) stage_ = stage::must_drain;
  }
  kernel::answer<wire::u8>(incoming, static_cast<std::uint8_t>(verdict));
}

void updater::answer_status(const kernel::call& asked) {
  const auto count = static_cast<std::uint32_t>(node_.plan().groups().size());
  const std::uint32_t list_size = sizeof count + (count * sizeof(group_health));
  const std::uint32_t tail_at = (list_size + 7) & ~7U;
  const status_tail tail{
      node_.plan().identity,
      node_.machine().now(),
      installer_.running().status(),
      installer_.spare().status(),
      installer_.spare_index(),
      tail_at + static_cast<std::uint32_t>(offsetof(status_tail, back_to_groups))};
  const std::uint32_t padding = 0;
  const std::uint32_t back_to_tail = sizeof tail;

  bytes result;
  bool is_whole = result.append(bytes_of(count));
  for (const kernel::group_host& group : node_.groups()) {
    const group_health health{group.row().id, group.restarts(), group.is_up() ? 1U : 0U};
    is_whole = is_whole && result.append(bytes_of(health));
  }
  is_whole = is_whole && result.append(bytes_of(padding).first(tail_at - list_size)) &&
             result.append(bytes_of(tail)) && result.append(bytes_of(back_to_tail));
  if (!is_whole) return asked.back.finish(error::too_large);
  asked.back.finish({}, std::move(result));
}

micros updater::poll() {
  if (stage_ == stage::serving) {
    return installer_.running().state == slot_state::on_trial ? watch_trial() : never;
  }
  if (stage_ == stage::must_drain) {
    stage_ = stage::draining;
    kernel::begin_drain(node_, {this, 0});
    return 0;
  }
  if (stage_ == stage::drained) {
    node_.note_ending();
    node_.machine().reboot();
  }
  return never;
}

void updater::finish(std::uint32_t /*ticket*/, status /*outcome*/, bytes /*result*/) {
  stage_ = stage::drained;
}

micros updater::watch_trial() {
  seen_.uptime = node_.machine().now();
  for (const kernel::group_host& group : node_.groups()) {
    if (group.restarts() != 0) seen_.ailing_group = group.row().id;
  }
  const trial_terms terms = installer_.trial();
  const std::optional<slot_state> verdict = judge(seen_, terms);
  if (!verdict) return (seen_.is_reached ? terms.settle_ms : terms.limit_ms) * millisecond;
  // If the verdict is not on record, the loader takes the trial for one that was cut short.
  const bool is_kept = installer_.end_trial(*verdict, seen_.ailing_group);
  if (is_kept && *verdict == slot_state::confirmed) return never;
  stage_ = stage::must_drain;
  return 0;
}

}  // namespace ae::update
