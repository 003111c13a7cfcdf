#include "node/sleep/registry.hpp"

#include <algorithm>
#include <string_view>

#include "node/node.hpp"
#include "node/sleep/sleep_overlay.hpp"

namespace ae::kernel {
namespace sleeping {
namespace {

struct listed_service {
  std::string_view name;
  std::string_view node;
  bool is_awake = false;
  bool was_seen = false;
  std::uint64_t seen_ms_ago = 0;
  std::uint32_t due_in_ms = 0;
  std::uint32_t waiting = 0;
};

using listed_service_layout =
    wire::structure<listed_service, wire::field<wire::string, &listed_service::name>,
                    wire::field<wire::string, &listed_service::node>,
                    wire::field<wire::boolean, &listed_service::is_awake>,
                    wire::field<wire::boolean, &listed_service::was_seen>,
                    wire::field<wire::u64, &listed_service::seen_ms_ago>,
                    wire::field<wire::u32, &listed_service::due_in_ms>,
                    wire::field<wire::u32, &listed_service::waiting>>;

class registry final : public kernel_service {
 public:
  explicit registry(node& owner) : node_(owner) {}

  // `list` is the only procedure.
  void serve(std::uint32_t /*procedure*/, call incoming) override {
    const std::span<const sleeper_row> rows = sleep_plan(node_.plan()).sleepers();
    std::size_t most = 0;
    for (const sleeper_row& row : rows) most += row.services.count;
    const std::unique_ptr<listed_service[]> listed(new (std::nothrow) listed_service[most + 1]);
    if (!listed) return incoming.back.finish(error::busy);

    std::size_t count = 0;
    for (const sleeper_row& row : rows) {
      // A sleeper that is reached over two networks has two rows.
      if (find_row(rows, &sleeper_row::node, row.node) != &row) continue;
      listed_service entry = describe(rows, row);
      for (const extent name : node_.plan().rows<extent>(row.services)) {
        entry.name = text_at(name);
        listed[count++] = entry;
      }
    }
    answer<wire::vector<listed_service_layout>>(incoming, std::span(listed.get(), count));
  }

 private:
  std::string_view text_at(extent where) const {
    return {node_.plan().rows<char>(where).data(), where.count};
  }

  listed_service describe(std::span<const sleeper_row> rows, const sleeper_row& sleeper) {
    holder& held = static_cast<sleep_overlay*>(node_.overlay())->holding();
    listed_service entry{.name = {}, .node = text_at(sleeper.name)};
    presence latest;
    for (const sleeper_row& row : rows) {
      if (row.node != sleeper.node) continue;
      entry.waiting += held.calls_held_at(row.last_hop);
      const presence known = held.presence_at(row.last_hop);
      if (known.was_seen && known.seen_at >= latest.seen_at) latest = known;
    }
    if (!latest.was_seen) return entry;
    const micros now = node_.machine().now();
    entry.was_seen = true;
    entry.is_awake = now < latest.awake_until;
    entry.seen_ms_ago = (now - latest.seen_at) / millisecond;
    entry.due_in_ms = whole_ms(latest.until_due(now, sleeper.every_ms * millisecond));
    return entry;
  }

  node& node_;
};

}  // namespace
}  // namespace sleeping

std::unique_ptr<kernel_service> make_registry(node& owner) {
  return std::make_unique<sleeping::registry>(owner);
}

}  // namespace ae::kernel
