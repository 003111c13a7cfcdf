#include "ports/vm/devices/node_disk.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "node/stored_revocations.hpp"
#include "ports/vm/devices/notices.hpp"
#include "ports/vm/group_abi.hpp"

namespace ae::vm {
namespace {

// With the storage, it makes `vmDiskSize` in packages/manifest-model/src/platforms.ts.
constexpr std::size_t list_size = longest_disk_access;

constexpr access::revocation list_end = {};

constexpr std::string_view no_disk =
    "The VM has no disk, so its storage will fail. Give QEMU a raw file of 4160 KiB, as `-device "
    "virtio-blk-device` (on pc, virtio-blk-pci).";
constexpr std::string_view read_only_disk = "The VM's disk is read-only, so its storage will fail.";
constexpr std::string_view small_disk =
    "The VM's disk is too small, so its storage will fail. Make it 4160 KiB.";
constexpr std::string_view unreadable_disk =
    "The VM's disk cannot be read, so its storage will fail.";
constexpr std::string_view foreign_disk =
    "The VM's disk holds something else, or a newer format. It is left alone, so storage will "
    "fail.";

bool noting_failure(bool is_done) {
  if (!is_done) notices::add("The VM's disk has failed a request. The host's may be full.");
  return is_done;
}

}  // namespace

node_disk::node_disk(const virtio::device_list& devices) : lack_(no_disk) {
  for (virtio::device* each : devices) {
    if (!each->is(virtio::device_type::block)) continue;
    device_ = virtio::block_device::open(*each);
    if (device_) lack_ = inspect();
    if (lack_.empty()) return;
    device_ = nullptr;
    each->abandon();
  }
}

std::string_view node_disk::inspect() {
  const std::uint64_t size = device_->size();
  if (device_->is_read_only()) return read_only_disk;
  if (size < storage_size) return small_disk;
  buffer_ = std::make_unique_for_overwrite<std::uint8_t[]>(longest_disk_access);
  has_room_for_revoked_ = size >= storage_size + list_size;
  return has_room_for_revoked_ ? load_revoked(size > storage_size + list_size) : "";
}

std::string_view node_disk::load_revoked(bool may_be_anothers) {
  const std::span<std::uint8_t> buffer(buffer_.get(), list_size);
  if (!device_->read(storage_size, buffer)) return unreadable_disk;
  byte_view rest = buffer;
  const std::optional<access::revocation> head = take<access::revocation>(rest);
  is_marked_ = head == kernel::revocations_head;
  if (is_marked_) {
    while (const std::optional<access::revocation> id = take<access::revocation>(rest)) {
      if (id == list_end) break;
      revoked_.push_back(*id);
    }
    return {};
  }
  if (head != list_end) return foreign_disk;
  if (!may_be_anothers) return {};
  // A partition table, or a file system's first block, would be here.
  if (!device_->read(0, buffer)) return unreadable_disk;
  return std::ranges::all_of(buffer, [](std::uint8_t each) { return each == 0; }) ? ""
                                                                                  : foreign_disk;
}

std::span<std::uint8_t> node_disk::buffer_for(std::uint64_t offset, std::uint64_t size) {
  const bool is_allowed = (offset | size) % sector_size == 0 && size <= longest_disk_access &&
                          offset <= storage_size - size;
  return device_ && is_allowed ? std::span(buffer_.get(), size) : std::span<std::uint8_t>();
}

bool node_disk::read(std::uint64_t offset, std::span<std::uint8_t> buffer) {
  return noting_failure(device_->read(offset, buffer));
}

bool node_disk::write(std::uint64_t offset, byte_view buffer) {
  // The mark comes first, so that the next boot knows the bytes for its own.
  const bool needs_mark = has_room_for_revoked_ && !is_marked_;
  return noting_failure((!needs_mark || save_revoked()) && device_->write(offset, buffer));
}

bool node_disk::keep_revoked(const access::revocation& id) {
  const bool is_full = (revoked_.size() + 2) * sizeof id > list_size;
  if (!device_ || !has_room_for_revoked_ || is_full || id == list_end) return false;
  revoked_.push_back(id);
  if (save_revoked()) return true;
  revoked_.pop_back();
  return noting_failure(false);
}

bool node_disk::save_revoked() {
  std::array<access::revocation, sector_size / sizeof(access::revocation)> sector{};
  const std::size_t first = revoked_.size() / sector.size() * sector.size();
  for (std::size_t record = first; record <= revoked_.size(); ++record) {
    sector[record - first] = record == 0 ? kernel::revocations_head : revoked_[record - 1];
  }
  if (!device_->write(storage_size + (first * sizeof(access::revocation)), bytes_of(sector)))
    return false;
  is_marked_ = true;
  return true;
}

}  // namespace ae::vm
