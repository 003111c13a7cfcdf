// The one disk that the node keeps things on. docs/internals/formats.md has its format.

#ifndef AE_PORTS_VM_DEVICES_NODE_DISK_HPP
#define AE_PORTS_VM_DEVICES_NODE_DISK_HPP

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "access/access.hpp"
#include "ports/vm/devices/virtio/block_device.hpp"

namespace ae::vm {

class node_disk {
 public:
  // Takes the first that will do. If none will, all that follows fails.
  explicit node_disk(const virtio::device_list& devices);

  // Why there is no storage, as a sentence. Empty if there is.
  std::string_view lack() const { return lack_; }

  // Where the bytes of one access to the storage pass through. Empty if there is no disk, or the
  // range is not one that group_abi.hpp allows. The other two take what this has given.
  std::span<std::uint8_t> buffer_for(std::uint64_t offset, std::uint64_t size);
  bool read(std::uint64_t offset, std::span<std::uint8_t> buffer);
  bool write(std::uint64_t offset, byte_view buffer);

  std::span<const access::revocation> revoked() const { return revoked_; }
  bool keep_revoked(const access::revocation& id);

 private:
  // These two give why the disk will not do, or nothing.
  std::string_view inspect();
  std::string_view load_revoked(bool may_be_anothers);
  // Writes the sector that has the list's last record.
  bool save_revoked();

  std::unique_ptr<virtio::block_device> device_;
  std::string_view lack_;
  std::unique_ptr<std::uint8_t[]> buffer_;
  bool has_room_for_revoked_ = false;
  bool is_marked_ = false;  // The list has its head.
  std::vector<access::revocation> revoked_;
};

}  // namespace ae::vm

#endif
