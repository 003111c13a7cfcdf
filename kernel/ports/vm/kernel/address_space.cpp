#include "ports/vm/kernel/address_space.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/frames.hpp"

namespace ae::vm {
namespace {

constexpr page_entry table_rights =
    page_bits::present | page_bits::writable | page_bits::user | page_bits::used;
constexpr page_entry executable = page_bits::present | page_bits::user | page_bits::used;
constexpr page_entry read_only = executable | page_bits::no_execute;

constexpr std::size_t gigabyte = std::size_t{1} << 30U;
constexpr std::size_t kernel_gigabytes = kernel_space_end / gigabyte;
constexpr std::uintptr_t group_loans_end = group_loans_start + gigabyte;

const address_space* active = nullptr;

// Each page that is mapped holds a reference, but for a borrowed one, which is gone by now.
void release_tables(std::span<const page_entry> entries, int levels_below) {
  for (const page_entry entry : entries) {
    if (entry == 0) continue;
    if (levels_below > 0) release_tables(table_in(entry), levels_below - 1);
    frames::release(frame_in(entry));
  }
}

}  // namespace

address_space::address_space(const group_image& image, std::size_t memory)
    : memory_(memory), root_(frames::allocate()), gigabytes_(frames::allocate()) {
  if (root_ == 0 || gigabytes_ == 0) return;
  table_in(root_)[0] = gigabytes_ | table_rights;
  std::copy_n(table_in(table_in(kernel_root())[0]).begin(), kernel_gigabytes,
              table_in(gigabytes_).begin());
  is_whole_ = map_image(image);
}

address_space::~address_space() {
  if (active == this) {
    load_page_tables(kernel_root());
    active = nullptr;
  }
  if (gigabytes_ != 0) release_tables(std::span(table_in(gigabytes_)).subspan(kernel_gigabytes), 2);
  frames::release(gigabytes_);
  frames::release(root_);
}

bool address_space::map_image(const group_image& image) {
  for (std::size_t at = 0; at < image.code_size + image.constants_size; at += page_size) {
    page_entry* entry = entry_of(group_code_start + at, true);
    if (entry == nullptr) return false;
    const page_entry rights = at < image.code_size ? executable : read_only;
    *entry = (address_of(&payload()) + image.offset + at) | rights;
  }
  return true;
}

void address_space::activate() {
  const bool was_stale = std::exchange(is_stale_, false);
  if (std::exchange(active, this) != this || was_stale) load_page_tables(root_);
}

page_entry* address_space::entry_of(std::uintptr_t page, bool makes_tables) {
  if (page < group_code_start || page >= group_loans_end || gigabytes_ == 0) return nullptr;
  page_entry* entry = &table_in(gigabytes_)[page / gigabyte];
  for (const unsigned shift : {21U, 12U}) {
    if (*entry == 0) {
      const std::uintptr_t table = makes_tables ? frames::allocate() : 0;
      if (table == 0) return nullptr;
      *entry = table | table_rights;
    }
    entry = &table_in(*entry)[(page >> shift) % std::tuple_size_v<page_table>];
  }
  return entry;
}

std::uint8_t* address_space::make_writable(std::uintptr_t page) {
  if (page == last_page_) return last_frame_;
  page_entry* entry = entry_of(page, true);
  if (entry == nullptr) return nullptr;
  std::uintptr_t frame = frame_in(*entry);
  if (frame == 0 || frames::is_shared(frame)) {
    const std::uintptr_t own = frames::allocate();
    if (own == 0) return nullptr;
    if (frame != 0) {
      table_in(own) = table_in(frame);
      is_stale_ = true;
    }
    frames::release(std::exchange(frame, own));
  }
  // The fault that brings a group here has already dropped the read-only entry from the cache.
  *entry = frame | read_only | page_bits::writable;
  last_page_ = page;
  last_frame_ = reinterpret_cast<std::uint8_t*>(frame);
  return last_frame_;
}

bool address_space::serve_fault(std::uintptr_t page) {
  if (make_writable(page) == nullptr) return false;
  // A buffer that is back from a loan is mostly written whole, so its other pages are spared a
  // fault.
  for (page += page_size; is_ram(page); page += page_size) {
    page_entry* entry = entry_of(page, false);
    const bool is_read_only =
        entry != nullptr && *entry != 0 && (*entry & page_bits::writable) == 0;
    if (!is_read_only || frames::is_shared(frame_in(*entry))) break;
    *entry |= page_bits::writable;
    is_stale_ = true;
  }
  return true;
}

std::uintptr_t address_space::frame_to_read(std::uintptr_t page) {
  if (page == last_page_) return address_of(last_frame_);
  const page_entry* entry = entry_of(page, false);
  if (entry != nullptr && *entry != 0) return frame_in(*entry);
  return is_ram(page) ? address_of(make_writable(page)) : 0;
}

bool address_space::read_by_page(std::uintptr_t from, std::span<std::uint8_t> to) {
  while (!to.empty()) {
    const std::size_t offset = from % page_size;
    const std::size_t size = std::min(to.size(), page_size - offset);
    const std::uintptr_t frame = frame_to_read(from - offset);
    if (frame == 0) return false;
    std::memcpy(to.data(), reinterpret_cast<const void*>(frame + offset), size);
    from += size;
    to = to.subspan(size);
  }
  return true;
}

bool address_space::write_by_page(std::uintptr_t to, byte_view from) {
  if (!is_ram(to, from.size())) return false;
  while (!from.empty()) {
    const std::size_t offset = to % page_size;
    const std::size_t size = std::min(from.size(), page_size - offset);
    std::uint8_t* frame = make_writable(to - offset);
    if (frame == nullptr) return false;
    std::memcpy(frame + offset, from.data(), size);
    to += size;
    from = from.subspan(size);
  }
  return true;
}

std::uintptr_t address_space::share(std::uintptr_t page) {
  const std::uintptr_t frame = frame_to_read(page);
  if (frame == 0) return 0;
  page_entry& entry = *entry_of(page, false);
  if ((entry & page_bits::writable) != 0) is_stale_ = true;
  entry &= ~page_bits::writable;
  last_page_ = 0;
  last_frame_ = nullptr;
  frames::retain(frame);
  return frame;
}

// Goes on from the last, and round once at most.
std::uintptr_t address_space::find_unmapped(std::size_t count) {
  std::size_t found = 0;
  for (std::size_t left = (gigabyte / page_size) + count; left > 0; --left) {
    if (next_borrowed_ == group_loans_end) {
      next_borrowed_ = group_loans_start;
      found = 0;
    }
    const page_entry* entry = entry_of(next_borrowed_, true);
    if (entry == nullptr) return 0;
    next_borrowed_ += page_size;
    found = *entry == 0 ? found + 1 : 0;
    if (found == count) return next_borrowed_ - (count * page_size);
  }
  return 0;
}

std::uintptr_t address_space::map_borrowed(std::span<const std::uintptr_t> borrowed) {
  // With a guard page on each side.
  const std::uintptr_t guard = find_unmapped(borrowed.size() + 2);
  if (guard == 0) return 0;
  std::uintptr_t page = guard;
  for (const std::uintptr_t frame : borrowed) {
    page += page_size;
    *entry_of(page, false) = frame | read_only;
  }
  return guard + page_size;
}

void address_space::unmap_borrowed(std::uintptr_t start, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    *entry_of(start + (index * page_size), false) = 0;
  }
  release_spent_tables(start - page_size, start + ((count + 1) * page_size));
  is_stale_ = true;
}

// Loans move on through their GiB, and would else leave each server with 2 MiB of empty tables.
void address_space::release_spent_tables(std::uintptr_t from, std::uintptr_t to) {
  page_table& tables = table_in(table_in(gigabytes_)[group_loans_start / gigabyte]);
  for (std::uintptr_t start = from - (from % large_page_size); start < to;
       start += large_page_size) {
    page_entry& table = tables[(start - group_loans_start) / large_page_size];
    const bool is_for_next_loan = next_borrowed_ - start < large_page_size;
    if (table == 0 || is_for_next_loan) continue;
    if (std::ranges::all_of(table_in(table), [](page_entry each) { return each == 0; })) {
      frames::release(frame_in(std::exchange(table, 0)));
    }
  }
}

}  // namespace ae::vm
