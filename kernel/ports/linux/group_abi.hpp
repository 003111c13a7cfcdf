// Between a group's program and the part of the node's executable that loads and runs it.

#ifndef AE_PORTS_LINUX_GROUP_ABI_HPP
#define AE_PORTS_LINUX_GROUP_ABI_HPP

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/mailbox.hpp"
#include "base/time.hpp"
#include "ports/linux/lanes.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {

// As `hostStorage` in packages/manifest-model/src/platforms.ts.
inline constexpr std::uint32_t storage_size = 4 * 1024 * 1024;

// What a client group and a server group share, as one of them has it mapped.
struct pair_view {
  bool is_client;
  sys::doorbell other_end;
  const linux_port::gate* gate;
  std::span<const std::uint32_t> instances;  // Those of the server that the client may call here.
  // These two are the client's to write. The server has every bank of them.
  std::span<std::uint8_t> requests;
  std::span<std::uint8_t> buffers;
  std::span<std::uint8_t> replies;

  bool carries(std::uint32_t instance) const {
    return std::ranges::find(instances, instance) != instances.end();
  }
};

// It lasts as long as the group does.
struct group_setup {
  micros (*now)();
  sys::doorbell kernel;
  std::uint32_t memory;
  std::uint32_t message_limit;
  std::uint32_t call_limit;
  std::span<const pair_view> pairs;
  std::span<std::uint8_t> buffers;  // Empty if it calls no other group of the node.
};

// The first bytes of a group's image. group.ld has the layout.
struct group_header {
  std::uint8_t* image_start;
  std::uint8_t* data_image;  // The end of the code and the constants.
  std::uint8_t* ram_start;
  std::uint8_t* stack_top;
  std::uint8_t* data_start;
  std::uint8_t* data_end;
  // Runs none of the services' code.
  mailbox* (*start)(const group_setup&);
  // Takes one turn. Returns when to take the next, if the doorbell does not ring before.
  micros (*step)();
  // Where to put the node's storage. Null unless this is the group of devices.
  std::span<std::uint8_t>* storage;
};

}  // namespace ae::linux_port

#endif
