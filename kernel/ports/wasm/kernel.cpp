// The kernel as a wasm instance. wasm-node supplies the clock, the links and the groups' instances.

#include <algorithm>
#include <bit>
#include <limits>

#include "libc/heap.hpp"
#include "node/node.hpp"
#include "node/revocation_slots.hpp"
#include "ports/wasm/abi.hpp"
#include "ports/wasm/gateway.hpp"

namespace ae::wasm {

using std::size_t;
using std::uint32_t;

AE_IMPORT(random) uint32_t host_random();
AE_IMPORT(reboot) void host_reboot();
AE_IMPORT(keep_revoked) bool host_keep_revoked(const access::revocation* id);
AE_IMPORT(send_frame)
void host_send_frame(uint32_t link, uint32_t neighbour, const void* head, size_t head_size,
                     const void* body, size_t body_size);
AE_IMPORT(send_owner)
void host_send_owner(const void* head, size_t head_size, const void* body, size_t body_size);
AE_IMPORT(start_group)
std::uintptr_t host_start_group(uint32_t group, uint32_t memory, uint32_t watchdog_ms);
AE_IMPORT(run_group) bool host_run_group(uint32_t group);
AE_IMPORT(crash_site) void host_crash_site(uint32_t group, crash_site* to);
AE_IMPORT(read_group)
bool host_read_group(uint32_t group, std::uintptr_t from, void* to, size_t size);
AE_IMPORT(write_group)
bool host_write_group(uint32_t group, std::uintptr_t to, const void* from, size_t size);
AE_IMPORT(has_same_code) bool host_has_same_code(uint32_t running_group, uint32_t next_group);
AE_IMPORT(switch_groups) void host_switch_groups(const uint32_t* kept_from, size_t count);

namespace {

// The first table and the slots for revoked tokens lie between the static data and the heap.
const kernel::table& first_plan() { return *reinterpret_cast<const kernel::table*>(__heap_base); }
std::uintptr_t table_end = 0;

class wasm_port final : public kernel::port, public kernel::adopting_port {
 public:
  // Asking the host is slow, so the clock stands still while the kernel's own code runs.
  micros now() override {
    if (now_ == never) now_ = static_cast<micros>(host_now());
    return now_;
  }
  void set_time(double now) { now_ = static_cast<micros>(now); }
  void forget_time() { now_ = never; }

  uint32_t random() override { return host_random(); }
  void reboot() override { host_reboot(); }

  std::span<const access::revocation> revoked() override {
    return kernel::used_slots(first_plan(), table_end);
  }
  bool revoke(const access::revocation& id) override {
    const std::uintptr_t slot = kernel::first_free_slot(revoked());
    if (slot == table_end || !host_keep_revoked(&id)) return false;
    *reinterpret_cast<access::revocation*>(slot) = id;
    return true;
  }

  void send_frame(kernel::hop to, byte_view head, byte_view body) override {
    host_send_frame(to.link, to.neighbour, head.data(), head.size(), body.data(), body.size());
  }
  void send_owner(byte_view head, byte_view body) override {
    host_send_owner(head.data(), head.size(), body.data(), body.size());
  }

  std::uintptr_t start_group(uint32_t group) override {
    const kernel::group_row& row = (adopted_ != nullptr ? *adopted_ : first_plan()).groups()[group];
    forget_time();
    return host_start_group(group, row.memory, row.watchdog_ms);
  }
  bool run_group(uint32_t group) override {
    forget_time();
    return host_run_group(group);
  }
  crash_site site_of_crash(uint32_t group) override {
    crash_site site;
    host_crash_site(group, &site);
    return site;
  }
  bool read_group(uint32_t group, std::uintptr_t from, std::span<std::uint8_t> to) override {
    return host_read_group(group, from, to.data(), to.size());
  }
  bool write_group(uint32_t group, std::uintptr_t to, byte_view from) override {
    return host_write_group(group, to, from.data(), from.size());
  }

  bool has_same_code(uint32_t running_group, uint32_t next_group) override {
    return host_has_same_code(running_group, next_group);
  }
  void switch_to(const kernel::table& next, std::span<const uint32_t> kept_from) override {
    adopted_ = &next;
    host_switch_groups(kept_from.data(), kept_from.size());
  }

 private:
  micros now_ = never;
  const kernel::table* adopted_ = nullptr;
};

wasm_port machine;
kernel::node* this_node = nullptr;
gateway* this_gateway = nullptr;
kernel::adopter* this_adopter = nullptr;
bytes input;

}  // namespace

// Returns where the host is to write the table and its slots.
AE_EXPORT(reserve_table) std::uintptr_t reserve_table(size_t size) {
  table_end = end_of_static_data() + size;
  if (!back_memory(table_end)) fail(fault::out_of_memory);
  return end_of_static_data();
}

AE_EXPORT(boot) void boot() {
  set_heap(table_end, table_end + first_plan().memory);
  __wasm_call_ctors();
  this_node = new kernel::node(machine, first_plan(), kernel::these_parts);
  this_gateway = new gateway(*this_node);
  const auto make_adopter = kernel::these_parts.make_adopter;
  if (make_adopter != nullptr) this_adopter = make_adopter(*this_node, machine).release();
}

// Returns where the host is to write the next frame or message, or 0 if there is no room.
AE_EXPORT(reserve_input) void* reserve_input(size_t size, double now) {
  machine.set_time(now);  // Every entry but `poll` comes after this one.
  return input.resize(size) ? input.span().data() : nullptr;
}

AE_EXPORT(receive_frame) kernel::frame_verdict receive_frame(uint32_t link, uint32_t neighbour) {
  return this_node->receive_frame({link, neighbour}, std::exchange(input, {}).view());
}

AE_EXPORT(receive_owner) void receive_owner() {
  this_node->receive_owner(std::exchange(input, {}).span());
}

AE_EXPORT(receive_guest)
void receive_guest(uint32_t ticket, uint32_t instance, uint32_t procedure,
                   std::uint16_t credentials_size, double within_micros) {
  const micros deadline = after(machine.now(), static_cast<micros>(within_micros));
  this_gateway->begin_guest(
      {.id = ticket, .server = instance, .procedure = procedure, .deadline = deadline},
      credentials_size, std::exchange(input, {}));
}

AE_EXPORT(receive_import_answer) void receive_import_answer(uint32_t ticket, std::uint8_t outcome) {
  this_gateway->finish_import(ticket, std::bit_cast<status>(outcome), std::exchange(input, {}));
}

// The input is the next image's table.
AE_EXPORT(adopt) kernel::adoption_verdict adopt() {
  const bytes table = std::exchange(input, {});
  if (this_adopter == nullptr) return kernel::adoption_verdict::needs_restart;
  return this_adopter->begin(table.view());
}

AE_EXPORT(is_adopting) bool is_adopting() {
  return this_adopter != nullptr && this_adopter->is_adopting();
}

AE_EXPORT(poll) double poll(double now) {
  machine.set_time(now);
  const micros node_due = this_node->poll();
  const micros next = std::min(node_due, this_gateway->poll());
  return next == never ? std::numeric_limits<double>::infinity() : static_cast<double>(next);
}

}  // namespace ae::wasm

void ae::fail(fault /*reason*/) { __builtin_trap(); }
