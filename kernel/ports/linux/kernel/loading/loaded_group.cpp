#include "ports/linux/kernel/loading/loaded_group.hpp"

#include <cstring>
#include <utility>

namespace ae::linux_port {
namespace {

group_header read_group_header(int executable, std::uint32_t offset) {
  group_header header{};
  must(sys::call(sys::number::pread, executable, &header, sizeof header, offset), "read a group");
  return header;
}

}  // namespace

loaded_group::loaded_group(launch given)
    : watcher(given.group.own_doorbell.descriptor),
      given_(std::move(given)),
      header_(read_group_header(given_.group.executable, given_.group.image_offset)) {
  const launch::fixed_part& group = given_.group;
  const int file = group.shared_file;
  const std::size_t data_size = header_.data_end - header_.data_start;
  const std::size_t image_size = header_.data_image - header_.image_start + data_size;
  map(group.executable, {group.image_offset, image_size}, rights::execute, header_.image_start);
  map(file, group.ram, rights::write, header_.ram_start);
  std::memcpy(header_.data_start, header_.data_image, data_size);
  if (header_.storage != nullptr) {
    *header_.storage = map(group.storage_file, {0, storage_size}, rights::write);
  }

  std::span<const std::uint32_t> instances = given_.instances;
  for (const pair_regions& pair : given_.pairs) {
    const bool is_client = pair.is_client;
    pairs_.push_back(
        {.is_client = is_client,
         .other_end = pair.other_end,
         .gate = reinterpret_cast<const gate*>(map(file, pair.gate, rights::read).data()),
         .instances = instances.first(pair.instance_count),
         .requests = map(file, pair.requests, is_client ? rights::write : rights::read),
         .buffers = map(file, pair.buffers, rights::read),
         .replies = map(file, pair.replies, is_client ? rights::read : rights::write)});
    instances = instances.subspan(pair.instance_count);
  }
  setup_ = {.now = now,
            .kernel = group.kernel_doorbell,
            .memory = static_cast<std::uint32_t>(group.ram.size),
            .message_limit = group.message_limit,
            .call_limit = group.call_limit,
            .pairs = pairs_,
            .buffers = map(file, group.buffers, rights::write)};
  mailbox_ = header_.start(setup_);
  start_watchdog();
}

void loaded_group::on_input() {
  given_.group.own_doorbell.silence();
  due_ = 0;
}

void loaded_group::poll() {
  if (has_crashed_ || (due_ != 0 && now() < due_)) return;
  // The first turn waits for the kernel's counters. It rings when it has written them.
  due_ = never;
  has_begun_ = has_begun_ || observe(mailbox_->kernel.span_base) != 0;
  if (!has_begun_) return;
  const ending turn = run_guarded(header_.step, header_.stack_top, given_.group.watchdog_ms);
  due_ = turn.result;
  has_crashed_ = turn.how != ending::returned;
  if (turn.how == ending::overran) mailbox_->group.cause = fault::stuck;
  if (has_crashed_) leave_crash_site(turn);
}

// At the start of the group's RAM, where the kernel can read it once this process has gone.
void loaded_group::leave_crash_site(const ending& turn) const {
  const auto ram_start = reinterpret_cast<std::uintptr_t>(header_.ram_start);
  crash_site site{.cause = turn.cause};
  site.add(turn.instruction);
  site.add_frames(turn.frame, [&](std::uintptr_t from, crash_site::frame_record& to) {
    const std::uintptr_t offset = from - ram_start;
    if (offset > given_.group.ram.size - sizeof to) return false;
    std::memcpy(&to, header_.ram_start + offset, sizeof to);
    return true;
  });
  std::memcpy(header_.ram_start, &site, sizeof site);
}

}  // namespace ae::linux_port
