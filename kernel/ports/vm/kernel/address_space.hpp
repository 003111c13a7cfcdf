#ifndef AE_PORTS_VM_KERNEL_ADDRESS_SPACE_HPP
#define AE_PORTS_VM_KERNEL_ADDRESS_SPACE_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/bytes.hpp"
#include "ports/vm/kernel/image.hpp"
#include "ports/vm/kernel/paging.hpp"

namespace ae::vm {

// One life of one group: its code, its constants, its RAM and what it has borrowed. A page of RAM
// gets a frame when it is first used. Any address here may come straight from the group.
class address_space {
 public:
  address_space(const group_image& image, std::size_t memory);
  address_space(const address_space&) = delete;
  address_space& operator=(const address_space&) = delete;
  ~address_space();

  // False if the machine had no frames for its tables.
  bool is_whole() const { return is_whole_; }
  void activate();

  bool is_ram(std::uintptr_t address, std::size_t size = 1) const {
    // An address below RAM wraps to a huge offset.
    const std::uintptr_t offset = address - group_ram_start;
    return offset <= memory_ && size <= memory_ - offset;
  }

  // Of any memory that the group itself can read.
  [[gnu::always_inline]] bool read(std::uintptr_t from, std::span<std::uint8_t> to) {
    if (!is_at_hand(from, to.size())) return read_by_page(from, to);
    std::memcpy(to.data(), last_frame_ + (from - last_page_), to.size());
    return true;
  }

  [[gnu::always_inline]] bool write(std::uintptr_t to, byte_view from) {
    if (!is_at_hand(to, from.size())) return write_by_page(to, from);
    std::memcpy(last_frame_ + (to - last_page_), from.data(), from.size());
    return true;
  }

  // Lets the group write a page of its RAM. False if the machine has no frame left for that.
  bool serve_fault(std::uintptr_t page);
  // A new reference to the page's frame, or 0. The group gets a copy if it writes there again.
  std::uintptr_t share(std::uintptr_t page);

  // Maps them read-only, at addresses that are not used again for as long as possible. Gives the
  // first, or 0. The caller keeps its references until it has unmapped them.
  std::uintptr_t map_borrowed(std::span<const std::uintptr_t> borrowed);
  void unmap_borrowed(std::uintptr_t start, std::size_t count);

 private:
  bool is_at_hand(std::uintptr_t address, std::size_t size) const {
    const std::uintptr_t offset = address - last_page_;
    return last_frame_ != nullptr && offset < page_size && size <= page_size - offset;
  }
  bool read_by_page(std::uintptr_t from, std::span<std::uint8_t> to);
  bool write_by_page(std::uintptr_t to, byte_view from);
  // Null if there is no table for it, and none is to be made or can be.
  page_entry* entry_of(std::uintptr_t page, bool makes_tables);
  // Gives a page of RAM a frame that nobody else has, or null.
  std::uint8_t* make_writable(std::uintptr_t page);
  std::uintptr_t frame_to_read(std::uintptr_t page);
  bool map_image(const group_image& image);
  std::uintptr_t find_unmapped(std::size_t count);
  void release_spent_tables(std::uintptr_t from, std::uintptr_t to);

  std::size_t memory_;
  std::uintptr_t root_;
  std::uintptr_t gigabytes_;
  bool is_whole_ = false;
  bool is_stale_ = false;  // The CPU may have cached rights that the group has since lost.
  std::uintptr_t next_borrowed_ = group_loans_start;
  // The kernel mostly reads and writes the mailbox, so the last writable page is kept at hand.
  std::uintptr_t last_page_ = 0;
  std::uint8_t* last_frame_ = nullptr;
};

}  // namespace ae::vm

#endif
