#include "ports/linux/kernel/groups/group_set.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "ports/linux/kernel/loading/guard.hpp"

namespace ae::linux_port {
namespace {

// The group may be using these bytes just now, and must never see half of a counter, nor show it.
void copy_shared(std::uint8_t* to, const std::uint8_t* from, std::size_t size) {
  using word = std::uint32_t;
  const auto bits = reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from);
  if (size > sizeof(entry) || (bits | size) % sizeof(word) != 0) {
    std::memcpy(to, from, size);
    return;
  }
  for (std::size_t at = 0; at < size; at += sizeof(word)) {
    publish(*reinterpret_cast<word*>(to + at), observe(*reinterpret_cast<const word*>(from + at)));
  }
}

}  // namespace

group_set::group::group(shared_file& file, const kernel::group_row& row, sys::doorbell doorbell)
    : id(row.id),
      doorbell(doorbell),
      ram(file, row.memory),
      view(file.descriptor(), ram.place(), rights::write) {}

std::uint8_t* group_set::group::find(std::uintptr_t address, std::size_t size) const {
  const std::span<std::uint8_t> all = view.bytes();
  // An address below the group wraps to a huge offset.
  const std::uintptr_t offset = address - ram_start;
  return offset <= all.size() && size <= all.size() - offset ? all.data() + offset : nullptr;
}

void group_set::alarm::on_input() {
  std::array<std::uint8_t, 128> ignored;
  sys::call(sys::number::read, descriptor(), ignored.data(), ignored.size());
  has_rung = true;
}

group_set::group_set(const installation& installed, const file_options& files, event_loop& loop)
    : installed_(installed),
      files_(files),
      loop_(loop),
      lanes_(shared_),
      doorbell_(new_doorbell().release()),
      child_ended_(open_child_signals()) {
  loop_.watch(doorbell_);
  loop_.watch(child_ended_);
  renumber({});
}

void group_set::renumber(std::span<const std::uint32_t> kept_from) {
  const kernel::table& plan = installed_.image().plan();
  std::vector<std::unique_ptr<group>> earlier = std::exchange(groups_, {});
  lanes_.wire(plan);
  for (const kernel::group_row& row : plan.groups()) {
    const std::size_t index = groups_.size();
    const bool is_kept = index < kept_from.size() && kept_from[index] < earlier.size();
    groups_.push_back(is_kept ? std::move(earlier[kept_from[index]])
                              : std::make_unique<group>(shared_, row, lanes_.doorbell_of(row.id)));
  }
}

micros group_set::poll() {
  const bool has_any_ended = std::exchange(child_ended_.has_rung, false);
  micros due = never;
  for (const std::unique_ptr<group>& each : groups_) {
    if (each->process && has_any_ended) each->process->reap();
    if (!each->in_kernel) continue;
    each->in_kernel->poll();
    due = std::min(due, each->in_kernel->next_due());
  }
  return due;
}

std::uintptr_t group_set::start(std::uint32_t index) {
  group& started = *groups_[index];
  const node_image& image = installed_.image();
  const kernel::group_row& row = image.plan().groups()[index];
  const group_header& header = image.header_of(index);
  launch given;
  given.group = {.executable = image.descriptor(),
                 .shared_file = shared_.descriptor(),
                 .storage_file = header.storage != nullptr ? files_.storage() : -1,
                 .own_doorbell = started.doorbell,
                 .kernel_doorbell = {doorbell_.descriptor()},
                 .image_offset = row.flash_start,
                 .watchdog_ms = row.watchdog_ms,
                 .message_limit = image.plan().message_limit,
                 .call_limit = image.plan().call_limit,
                 .clock_origin = clock_origin(),
                 .ram = started.ram.place(),
                 .buffers = {}};
  shared_.clear(started.ram.place());
  lanes_.begin_life(started.id, given);
  started.ram_start = reinterpret_cast<std::uintptr_t>(header.ram_start);
  if (row.is_kernel == 0) return started.process.emplace(given).mailbox_address();
  loaded_group& loaded = started.in_kernel.emplace(std::move(given));
  loop_.watch(loaded);
  return loaded.mailbox_address();
}

bool group_set::run(std::uint32_t index) {
  group& running = *groups_[index];
  if (std::exchange(running.has_news, false)) running.doorbell.ring();
  if (running.in_kernel) return !running.in_kernel->has_crashed();
  return running.process && !running.process->has_ended();
}

void group_set::stop(std::uint32_t index) {
  group& stopped = *groups_[index];
  stopped.process.reset();
  stopped.in_kernel.reset();
  lanes_.end_life(stopped.id);
}

crash_site group_set::site_of_crash(std::uint32_t index) const {
  crash_site site;
  read(index, groups_[index]->ram_start, writable_bytes_of(site));
  return site;
}

bool group_set::read(std::uint32_t index, std::uintptr_t from, std::span<std::uint8_t> to) const {
  const std::uint8_t* source = groups_[index]->find(from, to.size());
  if (source != nullptr) copy_shared(to.data(), source, to.size());
  return source != nullptr;
}

bool group_set::write(std::uint32_t index, std::uintptr_t to, byte_view from) {
  std::uint8_t* target = groups_[index]->find(to, from.size());
  if (target != nullptr) copy_shared(target, from.data(), from.size());
  groups_[index]->has_news = true;
  return target != nullptr;
}

}  // namespace ae::linux_port
