#include "ports/vm/kernel/paging.hpp"

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/frames.hpp"
#include "ports/vm/kernel/image.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {

// boot.cpp fills these.
struct alignas(page_size) kernel_tables {
  page_table root;
  page_table gigabytes;
  std::array<page_entry, 2048> large_pages;
};

extern "C" {
kernel_tables ae_kernel_tables;
// From kernel.ld. Only the addresses of these mean anything.
extern std::uint8_t ae_kernel_start[], ae_constants_start[], ae_data_start[], ae_stack_guard[];
}

namespace {

constexpr page_entry readable =
    page_bits::present | page_bits::used | page_bits::global | page_bits::no_execute;

page_entry rights_of(std::uintptr_t page, std::uintptr_t image_end) {
  const auto is_in = [page](const void* start, std::uintptr_t end) {
    return page >= address_of(start) && page < end;
  };
  if (page == 0 || page == address_of(ae_stack_guard)) return 0;
  if (is_in(ae_kernel_start, address_of(ae_constants_start))) {
    return readable & ~page_bits::no_execute;
  }
  const bool is_constant =
      is_in(ae_constants_start, address_of(ae_data_start)) || is_in(&payload(), image_end);
  return is_constant ? readable : readable | page_bits::writable;
}

page_entry small_pages(std::uintptr_t start, std::uintptr_t image_end) {
  const std::uintptr_t table = frames::allocate();
  if (table == 0) give_up("the machine has too little memory");
  for (page_entry& entry : table_in(table)) {
    entry = start | rights_of(start, image_end);
    start += page_size;
  }
  return table | page_bits::present | page_bits::writable;
}

// The CPU then refuses the kernel any use of a group's addresses.
void keep_kernel_out_of_groups() {
  const std::uint32_t features = ask_cpu(7).ebx;
  if ((features & (1U << 7U)) != 0) set_cr4_bits(1U << 20U);   // SMEP
  if ((features & (1U << 20U)) != 0) set_cr4_bits(1U << 21U);  // SMAP
}

}  // namespace

void protect_kernel(std::uintptr_t image_end, std::uintptr_t ram_end) {
  std::uintptr_t start = 0;
  for (page_entry& entry : ae_kernel_tables.large_pages) {
    const page_entry caching = start < ram_end ? 0 : page_bits::uncached;
    entry = start < image_end ? small_pages(start, image_end) : entry | readable | caching;
    start += large_page_size;
  }
  set_cr4_bits(1U << 7U);  // Global pages. Enabling them also drops what was cached.
  keep_kernel_out_of_groups();
}

std::uintptr_t kernel_root() { return address_of(&ae_kernel_tables.root); }

}  // namespace ae::vm
