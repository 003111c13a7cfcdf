// The part of `vm_port` that answers groups' kernel calls, and keeps their loans.

#include <algorithm>
#include <utility>

#include "ports/vm/kernel/vm_port.hpp"

namespace ae::vm {

bool vm_port::serve_call(std::uint32_t group, trap& call) {
  switch (call.rdi <= UINT8_MAX ? static_cast<kernel_call>(call.rdi) : kernel_call::halt) {
    case kernel_call::lend:
      call.rax = lend(group, call.rsi, call.rdx);
      return true;
    case kernel_call::borrow:
      call.rax = borrow(group, call.rsi, call.rdx) ? 1 : 0;
      return true;
    case kernel_call::read_disk:
    case kernel_call::write_disk:
    case kernel_call::erase_disk:
      if (payload().group(group).drives_disk == 0) return false;
      call.rax = use_disk(group, call) ? 1 : 0;
      return true;
    default:
      return false;
  }
}

// The bytes are copied, so the device is never given a group's memory.
bool vm_port::use_disk(std::uint32_t group, const trap& call) {
  const std::uint64_t offset = call.rsi;
  const std::span<std::uint8_t> buffer = disk_.buffer_for(offset, call.rdx);
  if (buffer.empty()) return false;
  switch (static_cast<kernel_call>(call.rdi)) {
    case kernel_call::read_disk:
      return disk_.read(offset, buffer) && write_group(group, call.r8, buffer);
    case kernel_call::write_disk:
      return read_group(group, call.r8, buffer) && disk_.write(offset, buffer);
    default:
      std::ranges::fill(buffer, 0);
      return disk_.write(offset, buffer);
  }
}

// Whether the client is wired to that server is checked with the call, before the server runs.
std::uint8_t vm_port::lend(std::uint32_t client, std::uint64_t instance,
                           std::uintptr_t description) {
  const kernel::local_row* server = plan_.shortcut_to(client, instance);
  if (server == nullptr || server->group == client) return 0;
  const auto slot = std::find_if(loans_.begin() + 1, loans_.end(),
                                 [](const loan& each) { return !each.message; });
  if (slot == loans_.end()) return 0;
  lent_message message;
  if (!read_group(client, description, writable_bytes_of(message))) return 0;
  // It can lend the same pages again and again, changing them each time, so they are counted.
  group_state& state = groups_[client];
  const std::size_t size = message.bytes.size();
  if (size > plan_.message_limit || state.bytes_lent + size > state.memory) return 0;

  *slot = {.message = snapshot::take(*state.space, message),
           .client = client,
           .server = server->group,
           .instance = server->instance};
  if (!slot->message) return 0;
  state.bytes_lent += size;
  return static_cast<std::uint8_t>(slot - loans_.begin());
}

vm_port::bound_loans vm_port::bind_loans(std::uint32_t client, std::uint32_t server,
                                         std::uint8_t number) {
  loan& lent = loans_[number];
  const bool is_offered = number != 0 && lent.message && lent.at == loan::stage::offered;
  if (!is_offered || lent.client != client || lent.instance != server) return {};
  lent.at = loan::stage::bound;
  return {.bits = number, .size = static_cast<std::uint32_t>(lent.message->message_size())};
}

bool vm_port::borrow(std::uint32_t server, std::uint64_t number, std::uintptr_t description) {
  if (number >= loans_.size()) return false;
  loan& lent = loans_[number];
  if (!lent.message || lent.at != loan::stage::bound || lent.server != server) return false;
  if (lent.mapped_at == 0) {
    lent.mapped_at = groups_[server].space->map_borrowed(lent.message->pages());
  }
  if (lent.mapped_at == 0) return false;
  return write_group(server, description, bytes_of(lent.message->placed_at(lent.mapped_at)));
}

// A procedure that is stopped for being overdue is answered first, and runs its destructors after.
void vm_port::end_loans(std::uint8_t number) {
  loan& lent = loans_[number];
  if (!is_mid_turn(lent.server)) return release(lent);
  lent.at = loan::stage::answered;
  groups_[lent.server].holds_answered_loans = true;
}

void vm_port::end_turn(std::uint32_t group) {
  groups_[group].turn.end();
  if (!std::exchange(groups_[group].holds_answered_loans, false)) return;
  for (loan& each : loans_) {
    if (each.message && each.server == group && each.at == loan::stage::answered) release(each);
  }
}

// What it has lent to calls that were sent stays, since those hold the frames themselves.
void vm_port::stop_group(std::uint32_t group) {
  end_turn(group);
  for (loan& each : loans_) {
    if (each.server == group) unmap(each);
    if (each.message && each.client == group && each.at == loan::stage::offered) release(each);
  }
}

void vm_port::unmap(loan& lent) {
  if (lent.mapped_at == 0) return;
  groups_[lent.server].space->unmap_borrowed(std::exchange(lent.mapped_at, 0),
                                             lent.message->pages().size());
}

void vm_port::release(loan& lent) {
  unmap(lent);
  groups_[lent.client].bytes_lent -= lent.message->message_size();
  lent.message = nullptr;
}

}  // namespace ae::vm
