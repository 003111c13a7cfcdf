#include "node/handover/table_check.hpp"

#include <algorithm>

#include "access/access.hpp"
#include "node/overlay/frame.hpp"
#include "node/sleep/rows.hpp"

namespace ae::kernel {
namespace {

class checker {
 public:
  checker(const table& plan, std::size_t size) : plan_(plan), size_(size) {}

  bool has_sound_lists() const {
    return fits<group_row>(plan_.group_rows) && fits<local_row>(plan_.local_rows) &&
           fits<grant_row>(plan_.grant_rows) && fits<remote_row>(plan_.remote_rows) &&
           fits<route_row>(plan_.route_rows) && fits<forward_row>(plan_.forward_rows) &&
           fits<link_row>(plan_.link_rows) && fits<std::uint32_t>(plan_.link_settings) &&
           fits<region_row>(plan_.region_rows) && fits<fact_row>(plan_.fact_rows) &&
           fits<sleeping::sleep_plan::row>(plan_.sleep_rows) &&
           fits<crypto::digest>(plan_.key_rows) && !plan_.keys().empty();
  }

  bool has_sound_rows() const {
    return all_sound(plan_.groups()) && all_sound(plan_.locals()) && all_sound(plan_.grants()) &&
           all_sound(plan_.remotes()) && all_sound(plan_.routes()) && all_sound(plan_.facts()) &&
           all_sound(plan_.rows<sleeping::sleep_plan::row>(plan_.sleep_rows));
  }

 private:
  template <class Row>
  bool fits(extent where) const {
    const std::uint64_t end = where.offset + (std::uint64_t{where.count} * sizeof(Row));
    return where.offset >= sizeof(table) && where.offset % alignof(Row) == 0 && end <= size_;
  }

  template <class Row>
  bool all_sound(std::span<const Row> rows) const {
    return std::ranges::all_of(rows, [&](const Row& row) { return is_sound(row); });
  }

  template <class Row>
  bool has_sound(extent where) const {
    return fits<Row>(where) && all_sound(plan_.rows<Row>(where));
  }

  bool is_key(std::uint32_t index) const { return index < plan_.keys().size(); }
  bool is_group(std::uint32_t index) const {
    return index < plan_.groups().size() || index >= local_row::in_kernel;
  }

  bool is_sound(const group_row& row) const {
    return find_row(plan_.groups(), &group_row::id, row.id) == &row && row.memory != 0;
  }

  bool is_sound(const local_row& row) const {
    return is_group(row.group) && is_key(row.key) &&
           (row.interface.count == 0 || fits<std::uint32_t>(row.interface));
  }

  bool is_sound(const grant_row& row) const {
    const bool has_sound_frames = row.frames.count == 0 || fits<std::uint8_t>(row.frames);
    return is_group(row.group) && is_key(row.key) && plan_.has_place_for(row.instance) &&
           has_sound_frames && row.frames.count <= access::credentials_limit;
  }

  bool is_sound(const remote_row& row) const {
    return find_row(plan_.routes(), &route_row::node, row.node) != nullptr;
  }

  // Two runs of routes to one node would make two clients, which would give calls the same numbers.
  bool is_sound(const route_row& row) const {
    const bool is_first = find_row(plan_.routes(), &route_row::node, row.node) == &row;
    return (is_first || (&row - 1)->node == row.node) && is_key(row.key) &&
           find_row(plan_.routes(), &route_row::id, row.id) == &row &&
           row.mtu > sizeof(sealed_head);
  }

  bool is_sound(const fact_row& row) const {
    return find_row(plan_.facts(), &fact_row::name, row.name) == &row && row.every_ms != 0;
  }

  bool is_sound(const sleeping::sleep_plan::row& row) const {
    return row.awake_ms <= row.every_ms && has_sound<sleeping::holder_row>(row.holders) &&
           has_sound<sleeping::sleeper_row>(row.sleepers) &&
           fits<sleeping::held_route_row>(row.held_routes) &&
           has_sound<sleeping::called_route_row>(row.called);
  }

  bool is_sound(const sleeping::holder_row& row) const { return is_key(row.key); }
  bool is_sound(const sleeping::called_route_row& row) const { return is_key(row.key); }
  bool is_sound(const sleeping::sleeper_row& row) const {
    const auto is_text = [&](extent name) { return fits<char>(name); };
    return row.every_ms != 0 && is_text(row.name) && fits<extent>(row.services) &&
           std::ranges::all_of(plan_.rows<extent>(row.services), is_text);
  }

  const table& plan_;
  std::size_t size_;
};

}  // namespace

bool is_sound(const table& plan, std::size_t size) {
  const checker check(plan, size);
  return plan.format == table::current_format && check.has_sound_lists() && check.has_sound_rows();
}

}  // namespace ae::kernel
