#include <algorithm>
#include <cstdint>

#include "libc/heap.hpp"
#include "node/node.hpp"
#include "ports/vm/devices/console.hpp"
#include "ports/vm/devices/entropy.hpp"
#include "ports/vm/devices/machine_links.hpp"
#include "ports/vm/devices/notices.hpp"
#include "ports/vm/kernel/boot_info.hpp"
#include "ports/vm/kernel/clock.hpp"
#include "ports/vm/kernel/frames.hpp"
#include "ports/vm/kernel/image.hpp"
#include "ports/vm/kernel/interrupts.hpp"
#include "ports/vm/kernel/paging.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/kernel/traps.hpp"
#include "ports/vm/kernel/vm_port.hpp"

namespace ae::vm {
namespace {

// The kernel's heap follows the image, and the rest is frames. In a machine that is smaller than
// the plan asks for, the heap takes half.
void divide_memory(std::uintptr_t ram_end) {
  constexpr std::size_t least_free = std::size_t{2} * 1024 * 1024;
  const std::uintptr_t image_end =
      address_of(&payload()) + wire::align_up(payload().size, page_size);
  if (ram_end < image_end + least_free) give_up("the machine has too little memory");
  const std::size_t heap =
      std::min<std::size_t>(payload().plan().memory, (ram_end - image_end) / 2);
  set_heap(image_end, image_end + page_of(heap));
  frames::start(image_end + page_of(heap), ram_end);
  protect_kernel(image_end, ram_end);
}

bool has_storage(const kernel::table& plan) {
  return std::ranges::any_of(std::span(&payload().group(0), plan.groups().size()),
                             &group_image::drives_disk);
}

[[noreturn]] void run_node(const kernel::table& plan, const virtio::device_list& devices) {
  console::print_line(
      "Ambience has booted. Calls and logs on this port are encrypted: `ambience run` shows them.");
  machine_links links(plan, devices);
  node_disk disk(devices);
  if (has_storage(plan) && !disk.lack().empty()) notices::add(disk.lack());
  vm_port machine(plan, links, disk);
  kernel::node node(machine, plan, kernel::these_parts);
  while (true) {
    const bool may_have_more = links.deliver_to(node);
    if (may_have_more) machine.note_short_work();
    const micros node_due = node.poll();
    const micros due = std::min(node_due, links.poll());
    if (!may_have_more && !has_news && due > now()) sleep_until(due);
  }
}

}  // namespace

// From boot.cpp, with the loader's ebx and eax.
extern "C" [[noreturn]] void ae_main(std::uintptr_t loader_info, std::uint32_t loader_magic) {
  console::start();
  start_traps();
  const boot_info machine = read_boot_info(loader_info, loader_magic);
  divide_memory(machine.ram_end);
  run_constructors();
  start_interrupts();
  start_clock();
  console::start_receiving();
  const virtio::device_list devices = virtio::find_devices(machine.command_line);
  entropy::start(devices);
  run_node(payload().plan(), devices);
}

}  // namespace ae::vm
